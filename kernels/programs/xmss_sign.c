/* Times one XMSS signature with a key that the host has prepared. The message lies in hbs_bulk.
 *
 * PRECOMPUTED selects that schedule; `early_auth` chooses between the other two. With CHOSEN_DIGEST the
 * message is hashed as usual, but `chosen_digest` is signed. */
#include <hbs/xmss.h>
#include <hbs_runtime.h>

HBS_IO hbs_xmss_key key;
HBS_IO uint32_t message_bytes;
HBS_IO uint32_t early_auth;
HBS_IO hbs_xmss_signature signature;

#if PRECOMPUTED
HBS_IO hbs_xmss_table table;
#define TABLE (&table)
#else
#define TABLE NULL
#endif

#if CHOSEN_DIGEST
HBS_IO hbs_node chosen_digest;
#endif

HBS_INLINE hbs_xmss_status sign(size_t bytes) {
#if CHOSEN_DIGEST
  hbs_node digest;
  const hbs_xmss_status status = hbs_xmss_sign_begin(&key, TABLE, &signature, &digest, hbs_bulk, bytes);
  if (status == HBS_XMSS_OK) hbs_xmss_sign_finish(&key, TABLE, &signature, &chosen_digest);
  return status;
#elif PRECOMPUTED
  return hbs_xmss_sign_precomputed(&key, &table, &signature, hbs_bulk, bytes);
#else
  return hbs_xmss_sign(&key, &signature, hbs_bulk, bytes);
#endif
}

/* Readies the table for the next index. After the last signature there is none, and no table is needed. */
HBS_INLINE void precompute(void) {
#if PRECOMPUTED
  (void)hbs_xmss_precompute(&key, &table);
#endif
}

int main(void) {
  const size_t bytes = message_bytes;
  hbs_xmss_status status;
  precompute();

  if (PRECOMPUTED || early_auth) {
    hbs_region_begin();
    status = sign(bytes);
    hbs_background_begin();
    hbs_xmss_prepare(&key);
    precompute();
    hbs_region_end();
  } else {
    hbs_region_begin();
    status = sign(bytes);
    hbs_xmss_prepare(&key);
    hbs_region_end();
  }
  return (int)status;
}
