/* An undo journal. Before a transaction first changes a page, it saves the page and then a tag that names it.
 * A commit record makes all tags stale at once. Both journal and commit records are rings, to spread wear. */
#include "journal.h"

#include <string.h>

#include "memory.h"

/* A tag's `place` is the page that was saved. A commit record's is where the next transaction's entries
 * start. */
typedef struct {
  uint64_t transaction;
  uint32_t place;
  uint32_t check;
} __attribute__((may_alias)) record;

static struct {
  uint64_t committed; /* the number of the last transaction; 0 on a blank card */
  uint32_t start, entries;
  bool is_open;
} journal;

static uint32_t crc32_update(uint32_t crc, const hbs_word *words, size_t count) {
  static const uint32_t of_nibble[16] = {
      0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
      0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
  for (size_t i = 0; i < count; i++) {
    crc ^= words[i];
    HBS_UNROLL for (unsigned nibble = 0; nibble < 8; nibble++) crc = crc >> 4 ^ of_nibble[crc & 15];
  }
  return crc;
}

/* `saved` is NULL for a commit record. */
static uint32_t check_of(const record *fields, const card_page *saved) {
  const uint32_t crc = crc32_update(UINT32_MAX, (const hbs_word *)fields, offsetof(record, check) / 4);
  return ~crc32_update(crc, (const hbs_word *)saved, saved == NULL ? 0 : CARD_PAGE_BYTES / 4);
}

static void write_record(card_page *page, uint32_t place, const card_page *saved) {
  union {
    card_page page;
    record fields;
  } data = {0};
  data.fields.transaction = journal.committed + 1;
  data.fields.place = place;
  data.fields.check = check_of(&data.fields, saved);
  card_program(page, &data.page);
}

static const record *whole_record(const card_page *page, const card_page *saved) {
  const record *fields = (const record *)page;
  return fields->place < CARD_KEY_PAGES && fields->check == check_of(fields, saved) ? fields : NULL;
}

static uint32_t ring_position(uint32_t number) {
  const uint32_t position = journal.start + number;
  return position < CARD_KEY_PAGES ? position : position - CARD_KEY_PAGES;
}

static card_journal_entry *entry(uint32_t number) { return &card_nvm.journal[ring_position(number)]; }

static bool differ(const card_page *a, const card_page *b) {
  uint32_t difference = 0;
  HBS_UNROLL for (unsigned i = 0; i < CARD_PAGE_BYTES / 4; i++) difference |= a->words[i] ^ b->words[i];
  return difference != 0;
}

void card_begin(void) { journal.is_open = true; }

void card_commit(void) {
  journal.is_open = false;
  if (journal.entries == 0) return;
  journal.start = ring_position(journal.entries);
  journal.entries = 0;
  write_record(&card_nvm.commits[(journal.committed + 1) % CARD_COMMIT_PAGES], journal.start, NULL);
  journal.committed++;
}

void card_recover(void) {
  memset(&journal, 0, sizeof journal);
  for (unsigned i = 0; i < CARD_COMMIT_PAGES; i++) {
    const record *commit = whole_record(&card_nvm.commits[i], NULL);
    if (commit != NULL && commit->transaction > journal.committed) {
      journal.committed = commit->transaction;
      journal.start = commit->place;
    }
  }
  for (; journal.entries < CARD_KEY_PAGES; journal.entries++) {
    const card_journal_entry *saved = entry(journal.entries);
    const record *tag = whole_record(&saved->tag, &saved->old_content);
    if (tag == NULL || tag->transaction != journal.committed + 1) break;
    card_page *page = &card_nvm.key_pages[tag->place];
    if (differ(page, &saved->old_content)) card_program(page, &saved->old_content);
  }
  card_commit();
}

static void save_once(const card_page *page) {
  const uint32_t place = (uint32_t)(page - card_nvm.key_pages);
  for (uint32_t number = journal.entries; number-- > 0;) {
    if (((const record *)&entry(number)->tag)->place == place) return;
  }
  card_journal_entry *next = entry(journal.entries++);
  card_program(&next->old_content, page);
  write_record(&next->tag, place, page);
}

/* Writes `source`, or zeros if it is NULL. A page that would not change is not programmed. */
static void store(void *destination, const uint8_t *source, size_t bytes) {
  size_t offset = (size_t)((uint8_t *)destination - (uint8_t *)&card_nvm) % CARD_PAGE_BYTES;
  card_page *page = (card_page *)((uint8_t *)destination - offset);
  card_page data;
  for (; bytes > 0; page++, offset = 0) {
    const size_t taken = bytes < CARD_PAGE_BYTES - offset ? bytes : CARD_PAGE_BYTES - offset;
    data = *page;
    if (source == NULL) {
      memset(&data.bytes[offset], 0, taken);
    } else {
      memcpy(&data.bytes[offset], source, taken);
      source += taken;
    }
    if (differ(page, &data)) {
      if (journal.is_open) save_once(page);
      card_program(page, &data);
    }
    bytes -= taken;
  }
  hbs_wipe(&data, sizeof data);
}

void hbs_store_write(void *destination, const void *source, size_t bytes) {
  store(destination, (const uint8_t *)source, bytes);
}

void hbs_store_clear(void *destination, size_t bytes) { store(destination, NULL, bytes); }
