/* The index and the message digest, as signing and verifying share them (RFC 8391, section 4.1.9). */
#ifndef HBS_XMSS_MESSAGE_H
#define HBS_XMSS_MESSAGE_H

#include <hbs/seam.h>
#include <hbs/xmss.h>

/* toByte(index, 4 * count) */
HBS_INLINE void hbs_index_words(uint32_t *words, unsigned count, uint64_t index) {
  HBS_UNROLL for (unsigned i = 0; i < count - 2; i++) words[i] = 0;
  words[count - 2] = HBS_H > 32 ? hbs_swap32((uint32_t)(index >> 32)) : 0;
  words[count - 1] = hbs_swap32((uint32_t)index);
}

/* H_msg(r || root || toByte(index, n), message) */
void hbs_xmss_digest(hbs_node *digest, const hbs_node *r, const hbs_node *root, uint64_t index,
                     const uint8_t *message, size_t bytes);

#endif
