/* Transactions on the key's pages. Between card_begin and card_commit, hbs_store_write and hbs_store_clear
 * take effect together or not at all, wherever the power fails. Outside a transaction they write directly. */
#ifndef CARD_JOURNAL_H
#define CARD_JOURNAL_H

/* Call it first after a reset. Undoes a transaction that was cut short. */
void card_recover(void);

void card_begin(void);
void card_commit(void);

#endif
