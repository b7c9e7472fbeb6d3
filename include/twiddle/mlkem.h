/* ML-KEM (FIPS 203). The three parameter sets have the same functions.
 *
 * Each returns 0 or a negative TWIDDLE_ERR_*, and zeroes its outputs when it fails. Buffers have
 * any alignment and must not overlap. Any function may be called from any thread.
 *
 * A KEM authenticates nobody, and a bad ciphertext gives a different secret, not an error.
 *
 *   keypair            makes an encapsulation (public) key ek and a decapsulation (private) key dk.
 *   encaps             checks ek, and makes a ciphertext ct and a shared secret ss.
 *   decaps             checks dk, and recovers ss from ct.
 *   decaps_prechecked  leaves out the check, for a stored key that has passed check_dk.
 *   check_ek, check_dk are the input checks of FIPS 203, sections 7.2 and 7.3.
 *   validate_dk        adds a pairwise test, which also notices a damaged secret vector.
 *
 *   *_derand           takes the randomness (the seed d || z, or the coins m) as its last argument.
 *                      A stored seed gives its key again. Coins must never be used twice.
 *
 *   prepare_*          checks, hashes and expands a key once, for the *_prepared functions. You own
 *                      the result: copy it or share it between threads, but never store or send it.
 *                      Wipe a private one with twiddle_wipe. A zeroed or failed one is refused.
 *
 *   *_batch            works on n items that lie back to back, for any n. A bad item fails alone.
 *                      Returns the first failure; status, unless NULL, gets each item's result.
 */
#ifndef TWIDDLE_MLKEM_H
#define TWIDDLE_MLKEM_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ML-KEM-512 */

#define TWIDDLE_MLKEM512_EK_BYTES 800
#define TWIDDLE_MLKEM512_DK_BYTES 1632
#define TWIDDLE_MLKEM512_CT_BYTES 768
#define TWIDDLE_MLKEM512_SS_BYTES 32
#define TWIDDLE_MLKEM512_SEED_BYTES 64
#define TWIDDLE_MLKEM512_COINS_BYTES 32

typedef struct {
    uint64_t opaque[512];
} twiddle_mlkem512_public;

typedef struct {
    uint64_t opaque[768];
} twiddle_mlkem512_private;

TWIDDLE_CALL twiddle_mlkem512_keypair(uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES],
                                      uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_keypair_derand(uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES],
                                             uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES],
                                             const uint8_t seed[TWIDDLE_MLKEM512_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_encaps(uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                     uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                     const uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_encaps_derand(uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                            uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                            const uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES],
                                            const uint8_t coins[TWIDDLE_MLKEM512_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_decaps(uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                     const uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                     const uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_decaps_prechecked(uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                                const uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                                const uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_check_ek(const uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_check_dk(const uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_validate_dk(const uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);

TWIDDLE_CALL twiddle_mlkem512_prepare_public(twiddle_mlkem512_public *key,
                                             const uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_prepare_private(twiddle_mlkem512_private *key,
                                              const uint8_t dk[TWIDDLE_MLKEM512_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_prepare_seed(twiddle_mlkem512_private *key,
                                           uint8_t ek[TWIDDLE_MLKEM512_EK_BYTES],
                                           const uint8_t seed[TWIDDLE_MLKEM512_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_encaps_prepared(uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                              uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                              const twiddle_mlkem512_public *key);
TWIDDLE_CALL twiddle_mlkem512_encaps_prepared_derand(
    uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES], uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
    const twiddle_mlkem512_public *key, const uint8_t coins[TWIDDLE_MLKEM512_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem512_decaps_prepared(uint8_t ss[TWIDDLE_MLKEM512_SS_BYTES],
                                              const uint8_t ct[TWIDDLE_MLKEM512_CT_BYTES],
                                              const twiddle_mlkem512_private *key);

TWIDDLE_CALL twiddle_mlkem512_keypair_batch(size_t n, uint8_t *ek, uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem512_keypair_batch_derand(size_t n, uint8_t *ek, uint8_t *dk,
                                                   const uint8_t *seeds);
TWIDDLE_CALL twiddle_mlkem512_encaps_batch(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                           const uint8_t *ek);
TWIDDLE_CALL twiddle_mlkem512_encaps_batch_derand(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                                  const uint8_t *ek, const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem512_decaps_batch(size_t n, int *status, uint8_t *ss, const uint8_t *ct,
                                           const uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem512_encaps_prepared_batch(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                                    const twiddle_mlkem512_public *key);
TWIDDLE_CALL twiddle_mlkem512_encaps_prepared_batch_derand(size_t n, int *status, uint8_t *ct,
                                                           uint8_t *ss,
                                                           const twiddle_mlkem512_public *key,
                                                           const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem512_decaps_prepared_batch(size_t n, int *status, uint8_t *ss,
                                                    const uint8_t *ct,
                                                    const twiddle_mlkem512_private *key);

/* ML-KEM-768 */

#define TWIDDLE_MLKEM768_EK_BYTES 1184
#define TWIDDLE_MLKEM768_DK_BYTES 2400
#define TWIDDLE_MLKEM768_CT_BYTES 1088
#define TWIDDLE_MLKEM768_SS_BYTES 32
#define TWIDDLE_MLKEM768_SEED_BYTES 64
#define TWIDDLE_MLKEM768_COINS_BYTES 32

typedef struct {
    uint64_t opaque[1024];
} twiddle_mlkem768_public;

typedef struct {
    uint64_t opaque[1344];
} twiddle_mlkem768_private;

TWIDDLE_CALL twiddle_mlkem768_keypair(uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES],
                                      uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_keypair_derand(uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES],
                                             uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES],
                                             const uint8_t seed[TWIDDLE_MLKEM768_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_encaps(uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                     uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                     const uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_encaps_derand(uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                            uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                            const uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES],
                                            const uint8_t coins[TWIDDLE_MLKEM768_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_decaps(uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                     const uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                     const uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_decaps_prechecked(uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                                const uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                                const uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_check_ek(const uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_check_dk(const uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_validate_dk(const uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);

TWIDDLE_CALL twiddle_mlkem768_prepare_public(twiddle_mlkem768_public *key,
                                             const uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_prepare_private(twiddle_mlkem768_private *key,
                                              const uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_prepare_seed(twiddle_mlkem768_private *key,
                                           uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES],
                                           const uint8_t seed[TWIDDLE_MLKEM768_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_encaps_prepared(uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                              uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                              const twiddle_mlkem768_public *key);
TWIDDLE_CALL twiddle_mlkem768_encaps_prepared_derand(
    uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES], uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
    const twiddle_mlkem768_public *key, const uint8_t coins[TWIDDLE_MLKEM768_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem768_decaps_prepared(uint8_t ss[TWIDDLE_MLKEM768_SS_BYTES],
                                              const uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES],
                                              const twiddle_mlkem768_private *key);

TWIDDLE_CALL twiddle_mlkem768_keypair_batch(size_t n, uint8_t *ek, uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem768_keypair_batch_derand(size_t n, uint8_t *ek, uint8_t *dk,
                                                   const uint8_t *seeds);
TWIDDLE_CALL twiddle_mlkem768_encaps_batch(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                           const uint8_t *ek);
TWIDDLE_CALL twiddle_mlkem768_encaps_batch_derand(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                                  const uint8_t *ek, const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem768_decaps_batch(size_t n, int *status, uint8_t *ss, const uint8_t *ct,
                                           const uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem768_encaps_prepared_batch(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                                    const twiddle_mlkem768_public *key);
TWIDDLE_CALL twiddle_mlkem768_encaps_prepared_batch_derand(size_t n, int *status, uint8_t *ct,
                                                           uint8_t *ss,
                                                           const twiddle_mlkem768_public *key,
                                                           const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem768_decaps_prepared_batch(size_t n, int *status, uint8_t *ss,
                                                    const uint8_t *ct,
                                                    const twiddle_mlkem768_private *key);

/* ML-KEM-1024 */

#define TWIDDLE_MLKEM1024_EK_BYTES 1568
#define TWIDDLE_MLKEM1024_DK_BYTES 3168
#define TWIDDLE_MLKEM1024_CT_BYTES 1568
#define TWIDDLE_MLKEM1024_SS_BYTES 32
#define TWIDDLE_MLKEM1024_SEED_BYTES 64
#define TWIDDLE_MLKEM1024_COINS_BYTES 32

typedef struct {
    uint64_t opaque[1600];
} twiddle_mlkem1024_public;

typedef struct {
    uint64_t opaque[2048];
} twiddle_mlkem1024_private;

TWIDDLE_CALL twiddle_mlkem1024_keypair(uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES],
                                       uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_keypair_derand(uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES],
                                              uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES],
                                              const uint8_t seed[TWIDDLE_MLKEM1024_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_encaps(uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                      uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                      const uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_encaps_derand(uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                             uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                             const uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES],
                                             const uint8_t coins[TWIDDLE_MLKEM1024_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_decaps(uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                      const uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                      const uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_decaps_prechecked(uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                                 const uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                                 const uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_check_ek(const uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_check_dk(const uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_validate_dk(const uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);

TWIDDLE_CALL twiddle_mlkem1024_prepare_public(twiddle_mlkem1024_public *key,
                                              const uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_prepare_private(twiddle_mlkem1024_private *key,
                                               const uint8_t dk[TWIDDLE_MLKEM1024_DK_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_prepare_seed(twiddle_mlkem1024_private *key,
                                            uint8_t ek[TWIDDLE_MLKEM1024_EK_BYTES],
                                            const uint8_t seed[TWIDDLE_MLKEM1024_SEED_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_encaps_prepared(uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                               uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                               const twiddle_mlkem1024_public *key);
TWIDDLE_CALL twiddle_mlkem1024_encaps_prepared_derand(
    uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES], uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
    const twiddle_mlkem1024_public *key, const uint8_t coins[TWIDDLE_MLKEM1024_COINS_BYTES]);
TWIDDLE_CALL twiddle_mlkem1024_decaps_prepared(uint8_t ss[TWIDDLE_MLKEM1024_SS_BYTES],
                                               const uint8_t ct[TWIDDLE_MLKEM1024_CT_BYTES],
                                               const twiddle_mlkem1024_private *key);

TWIDDLE_CALL twiddle_mlkem1024_keypair_batch(size_t n, uint8_t *ek, uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem1024_keypair_batch_derand(size_t n, uint8_t *ek, uint8_t *dk,
                                                    const uint8_t *seeds);
TWIDDLE_CALL twiddle_mlkem1024_encaps_batch(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                            const uint8_t *ek);
TWIDDLE_CALL twiddle_mlkem1024_encaps_batch_derand(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                                   const uint8_t *ek, const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem1024_decaps_batch(size_t n, int *status, uint8_t *ss, const uint8_t *ct,
                                            const uint8_t *dk);
TWIDDLE_CALL twiddle_mlkem1024_encaps_prepared_batch(size_t n, int *status, uint8_t *ct,
                                                     uint8_t *ss,
                                                     const twiddle_mlkem1024_public *key);
TWIDDLE_CALL twiddle_mlkem1024_encaps_prepared_batch_derand(size_t n, int *status, uint8_t *ct,
                                                            uint8_t *ss,
                                                            const twiddle_mlkem1024_public *key,
                                                            const uint8_t *coins);
TWIDDLE_CALL twiddle_mlkem1024_decaps_prepared_batch(size_t n, int *status, uint8_t *ss,
                                                     const uint8_t *ct,
                                                     const twiddle_mlkem1024_private *key);

#ifdef __cplusplus
}
#endif

#endif
