/* The back end of keccak-chain and ascon-chain. hbs/seam.h documents every function. */
#ifndef HBS_BACKEND_H
#define HBS_BACKEND_H

#include "hbs_chain.h"

#if HBS_HASH_IS_SHA2
#error "the chain unit has no SHA-2; use the variant base"
#elif HBS_KNOB_ASCON && !HBS_HASH_IS_ASCON
#error "ascon-chain has no Keccak; use the variant keccak-chain"
#elif !HBS_KNOB_ASCON && !HBS_HASH_IS_KECCAK
#error "keccak-chain has no Ascon; use the variant ascon-chain"
#elif HBS_HASH_ROUNDS % HBS_KNOB_ROUNDS != 0 || HBS_HASH_BLOCK_ROUNDS % HBS_KNOB_ROUNDS != 0
#error "the knob rounds does not divide this hash's number of rounds; use rounds=4"
#elif HBS_KNOB_ASCON && HBS_HAS_SCHEME && HBS_N != (HBS_IS_XMSS ? 32 : 16)
#error "ascon-chain covers XMSS with n = 32 and SLH-DSA with n = 16; use the variant ascon"
#elif HBS_HAS_SCHEME && (HBS_N > 32 || (HBS_IS_XMSS && HBS_N < 24))
#error "keccak-chain covers XMSS with n = 24 or 32 and SLH-DSA with n up to 32; use the variant keccak"
#endif

/* The mode register numbers each family's hashes in the order of hbs/hash_params.h. */
#define HBS_CHAIN_HASH (HBS_HASH - (HBS_KNOB_ASCON ? HBS_HASH_ASCON_XOF : HBS_HASH_SHAKE128))
#if HBS_HAS_SCHEME
#define HBS_CHAIN_MODE \
  (HBS_CHAIN_HASH | HBS_CHAIN_SIZE(HBS_N) | (HBS_IS_XMSS ? HBS_CHAIN_XMSS : HBS_CHAIN_SLH))
#else
#define HBS_CHAIN_MODE HBS_CHAIN_HASH
#endif

/* Secrets go from their place in memory to the unit, and nowhere else. */
#define HBS_BACKEND_STACK_BYTES 0

#include "hbs_chain_hash.h"
#if HBS_HAS_SCHEME
#include "hbs_chain_scheme.h"
#endif

#endif
