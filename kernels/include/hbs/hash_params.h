/* The hash function of this build, chosen by -DHBS_HASH=HBS_HASH_SHAKE128 or the like, and what follows from
 * it. Macros only, so that assembly files can include it. */
#ifndef HBS_HASH_PARAMS_H
#define HBS_HASH_PARAMS_H

#define HBS_HASH_SHAKE128 1
#define HBS_HASH_SHAKE256 2
#define HBS_HASH_TURBOSHAKE128 3
#define HBS_HASH_TURBOSHAKE256 4
#define HBS_HASH_ASCON_XOF 5    /* Ascon v1.2 */
#define HBS_HASH_ASCON_XOFA 6   /* Ascon v1.2 */
#define HBS_HASH_ASCON_HASH 7   /* Ascon v1.2, squeezed to any length as Ascon-Sign does */
#define HBS_HASH_ASCON_XOF128 8 /* SP 800-232 */
#define HBS_HASH_SHA256 9
#define HBS_HASH_SHA512 10 /* XMSS's SHA-2 sets with n = 64 */

#if !defined(HBS_HASH) || HBS_HASH < HBS_HASH_SHAKE128 || HBS_HASH > HBS_HASH_SHA512
#error "define HBS_HASH as one of the HBS_HASH_ names in hbs/hash_params.h"
#endif

#define HBS_HASH_IS_KECCAK (HBS_HASH <= HBS_HASH_TURBOSHAKE256)
#define HBS_HASH_IS_ASCON (HBS_HASH >= HBS_HASH_ASCON_XOF && HBS_HASH <= HBS_HASH_ASCON_XOF128)
#define HBS_HASH_IS_SHA2 (HBS_HASH >= HBS_HASH_SHA256)

/* HBS_HASH_RATE          bytes in a block
 * HBS_HASH_LANES         64-bit lanes in the state
 * HBS_HASH_ROUNDS        rounds after the last absorbed block (always the permutation's last rounds)
 * HBS_HASH_BLOCK_ROUNDS  rounds between any other two blocks, absorbed or squeezed
 * HBS_HASH_PAD           the byte that follows the message
 * HBS_HASH_PAD_LAST      XORed into the last byte of the last block
 * HBS_HASH_BIG_ENDIAN    whether a lane's first byte is its most significant */
#if HBS_HASH_IS_KECCAK
#if HBS_HASH == HBS_HASH_SHAKE128 || HBS_HASH == HBS_HASH_TURBOSHAKE128
#define HBS_HASH_RATE 168
#else
#define HBS_HASH_RATE 136
#endif
#if HBS_HASH == HBS_HASH_SHAKE128 || HBS_HASH == HBS_HASH_SHAKE256
#define HBS_HASH_ROUNDS 24
#else
#define HBS_HASH_ROUNDS 12
#endif
#define HBS_HASH_BLOCK_ROUNDS HBS_HASH_ROUNDS
#define HBS_HASH_LANES 25
#define HBS_HASH_PAD 0x1f /* also TurboSHAKE's default domain byte */
#define HBS_HASH_PAD_LAST 0x80
#define HBS_HASH_BIG_ENDIAN 0

#elif HBS_HASH_IS_ASCON
#define HBS_HASH_RATE 8
#define HBS_HASH_LANES 5
#define HBS_HASH_ROUNDS 12
#if HBS_HASH == HBS_HASH_ASCON_XOFA
#define HBS_HASH_BLOCK_ROUNDS 8
#else
#define HBS_HASH_BLOCK_ROUNDS 12
#endif
#define HBS_HASH_PAD_LAST 0
#if HBS_HASH == HBS_HASH_ASCON_XOF128
#define HBS_HASH_PAD 0x01
#define HBS_HASH_BIG_ENDIAN 0
#else
#define HBS_HASH_PAD 0x80
#define HBS_HASH_BIG_ENDIAN 1
#endif

/* HBS_ASCON_INIT_i is lane i after 12 rounds on (IV, 0, 0, 0, 0): the state that absorbing starts from. */
#if HBS_HASH == HBS_HASH_ASCON_XOF
#define HBS_ASCON_IV 0x00400c0000000000ULL
#define HBS_ASCON_INIT_0 0xb57e273b814cd416ULL
#define HBS_ASCON_INIT_1 0x2b51042562ae2420ULL
#define HBS_ASCON_INIT_2 0x66a3a7768ddf2218ULL
#define HBS_ASCON_INIT_3 0x5aad0a7a8153650cULL
#define HBS_ASCON_INIT_4 0x4f3e0e32539493b6ULL
#elif HBS_HASH == HBS_HASH_ASCON_XOFA
#define HBS_ASCON_IV 0x00400c0400000000ULL
#define HBS_ASCON_INIT_0 0x44906568b77b9832ULL
#define HBS_ASCON_INIT_1 0xcd8d6cae53455532ULL
#define HBS_ASCON_INIT_2 0xf7b5212756422129ULL
#define HBS_ASCON_INIT_3 0x246885e1de0d225bULL
#define HBS_ASCON_INIT_4 0xa8cb5ce33449973fULL
#elif HBS_HASH == HBS_HASH_ASCON_HASH
#define HBS_ASCON_IV 0x00400c0000000100ULL
#define HBS_ASCON_INIT_0 0xee9398aadb67f03dULL
#define HBS_ASCON_INIT_1 0x8bb21831c60f1002ULL
#define HBS_ASCON_INIT_2 0xb48a92db98d5da62ULL
#define HBS_ASCON_INIT_3 0x43189921b8f8e3e8ULL
#define HBS_ASCON_INIT_4 0x348fa5c9d525e140ULL
#elif HBS_HASH == HBS_HASH_ASCON_XOF128
#define HBS_ASCON_IV 0x0000080000cc0003ULL
#define HBS_ASCON_INIT_0 0xda82ce768d9447ebULL
#define HBS_ASCON_INIT_1 0xcc7ce6c75f1ef969ULL
#define HBS_ASCON_INIT_2 0xe7508fd780085631ULL
#define HBS_ASCON_INIT_3 0x0ee0ea53416b58ccULL
#define HBS_ASCON_INIT_4 0xe0547524db6f0bdeULL
#endif

#else
#if HBS_HASH == HBS_HASH_SHA256
#define HBS_HASH_RATE 64
#define HBS_HASH_ROUNDS 64
#else
#define HBS_HASH_RATE 128
#define HBS_HASH_ROUNDS 80
#endif
#define HBS_HASH_PAD 0x80
#define HBS_HASH_BIG_ENDIAN 1
#endif

#endif
