/* A search tree on the heap: chains of dependent loads, malloc and free. */
#include <stdio.h>
#include <stdlib.h>

struct node {
  struct node *children[2];
  unsigned key;
};

static unsigned consume(struct node *tree) {
  if (!tree) return 0;
  const unsigned sum = consume(tree->children[0]) + tree->key + consume(tree->children[1]);
  free(tree);
  return sum;
}

int main(void) {
  struct node *root = NULL;
  for (unsigned i = 0; i < 251; i++) {
    const unsigned key = i * 97 % 251;
    struct node **place = &root;
    while (*place) place = &(*place)->children[key > (*place)->key];
    if (!(*place = calloc(1, sizeof **place))) return 1;
    (*place)->key = key;
  }
  puts(consume(root) == 250 * 251 / 2 ? "ok" : "wrong");
  return 0;
}
