/* Formatting, searching and parsing text with the C library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char text[64];
  for (long number = -100000; number < 100000; number += 4999) {
    snprintf(text, sizeof text, "%-6s value=%ld; hex=%#lx", "item", number, (unsigned long)number);
    memmove(text, text + 1, strlen(text));
    if (strtol(strstr(text, "value=") + 6, NULL, 10) != number) return 1;
    if (strtoul(strrchr(text, '=') + 1, NULL, 16) != (unsigned long)number) return 2;
  }
  puts("ok");
  return 0;
}
