/* Superseded schemes, for talking to old systems and for comparison with old figures. They define
 * no check on keys. Kyber has ML-KEM's sizes but gives other secrets. New designs should use
 * <twiddle/mlkem.h>, whose conventions these functions follow. */
#ifndef TWIDDLE_LEGACY_H
#define TWIDDLE_LEGACY_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Kyber512, round 3 */

#define TWIDDLE_KYBER512_EK_BYTES 800
#define TWIDDLE_KYBER512_DK_BYTES 1632
#define TWIDDLE_KYBER512_CT_BYTES 768
#define TWIDDLE_KYBER512_SS_BYTES 32
#define TWIDDLE_KYBER512_SEED_BYTES 64
#define TWIDDLE_KYBER512_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber512_keypair(uint8_t ek[TWIDDLE_KYBER512_EK_BYTES],
                                      uint8_t dk[TWIDDLE_KYBER512_DK_BYTES]);
TWIDDLE_CALL twiddle_kyber512_keypair_derand(uint8_t ek[TWIDDLE_KYBER512_EK_BYTES],
                                             uint8_t dk[TWIDDLE_KYBER512_DK_BYTES],
                                             const uint8_t seed[TWIDDLE_KYBER512_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber512_encaps(uint8_t ct[TWIDDLE_KYBER512_CT_BYTES],
                                     uint8_t ss[TWIDDLE_KYBER512_SS_BYTES],
                                     const uint8_t ek[TWIDDLE_KYBER512_EK_BYTES]);
TWIDDLE_CALL twiddle_kyber512_encaps_derand(uint8_t ct[TWIDDLE_KYBER512_CT_BYTES],
                                            uint8_t ss[TWIDDLE_KYBER512_SS_BYTES],
                                            const uint8_t ek[TWIDDLE_KYBER512_EK_BYTES],
                                            const uint8_t coins[TWIDDLE_KYBER512_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber512_decaps(uint8_t ss[TWIDDLE_KYBER512_SS_BYTES],
                                     const uint8_t ct[TWIDDLE_KYBER512_CT_BYTES],
                                     const uint8_t dk[TWIDDLE_KYBER512_DK_BYTES]);

/* Kyber768, round 3 */

#define TWIDDLE_KYBER768_EK_BYTES 1184
#define TWIDDLE_KYBER768_DK_BYTES 2400
#define TWIDDLE_KYBER768_CT_BYTES 1088
#define TWIDDLE_KYBER768_SS_BYTES 32
#define TWIDDLE_KYBER768_SEED_BYTES 64
#define TWIDDLE_KYBER768_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber768_keypair(uint8_t ek[TWIDDLE_KYBER768_EK_BYTES],
                                      uint8_t dk[TWIDDLE_KYBER768_DK_BYTES]);
TWIDDLE_CALL twiddle_kyber768_keypair_derand(uint8_t ek[TWIDDLE_KYBER768_EK_BYTES],
                                             uint8_t dk[TWIDDLE_KYBER768_DK_BYTES],
                                             const uint8_t seed[TWIDDLE_KYBER768_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber768_encaps(uint8_t ct[TWIDDLE_KYBER768_CT_BYTES],
                                     uint8_t ss[TWIDDLE_KYBER768_SS_BYTES],
                                     const uint8_t ek[TWIDDLE_KYBER768_EK_BYTES]);
TWIDDLE_CALL twiddle_kyber768_encaps_derand(uint8_t ct[TWIDDLE_KYBER768_CT_BYTES],
                                            uint8_t ss[TWIDDLE_KYBER768_SS_BYTES],
                                            const uint8_t ek[TWIDDLE_KYBER768_EK_BYTES],
                                            const uint8_t coins[TWIDDLE_KYBER768_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber768_decaps(uint8_t ss[TWIDDLE_KYBER768_SS_BYTES],
                                     const uint8_t ct[TWIDDLE_KYBER768_CT_BYTES],
                                     const uint8_t dk[TWIDDLE_KYBER768_DK_BYTES]);

/* Kyber1024, round 3 */

#define TWIDDLE_KYBER1024_EK_BYTES 1568
#define TWIDDLE_KYBER1024_DK_BYTES 3168
#define TWIDDLE_KYBER1024_CT_BYTES 1568
#define TWIDDLE_KYBER1024_SS_BYTES 32
#define TWIDDLE_KYBER1024_SEED_BYTES 64
#define TWIDDLE_KYBER1024_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber1024_keypair(uint8_t ek[TWIDDLE_KYBER1024_EK_BYTES],
                                       uint8_t dk[TWIDDLE_KYBER1024_DK_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_keypair_derand(uint8_t ek[TWIDDLE_KYBER1024_EK_BYTES],
                                              uint8_t dk[TWIDDLE_KYBER1024_DK_BYTES],
                                              const uint8_t seed[TWIDDLE_KYBER1024_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_encaps(uint8_t ct[TWIDDLE_KYBER1024_CT_BYTES],
                                      uint8_t ss[TWIDDLE_KYBER1024_SS_BYTES],
                                      const uint8_t ek[TWIDDLE_KYBER1024_EK_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_encaps_derand(uint8_t ct[TWIDDLE_KYBER1024_CT_BYTES],
                                             uint8_t ss[TWIDDLE_KYBER1024_SS_BYTES],
                                             const uint8_t ek[TWIDDLE_KYBER1024_EK_BYTES],
                                             const uint8_t coins[TWIDDLE_KYBER1024_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_decaps(uint8_t ss[TWIDDLE_KYBER1024_SS_BYTES],
                                      const uint8_t ct[TWIDDLE_KYBER1024_CT_BYTES],
                                      const uint8_t dk[TWIDDLE_KYBER1024_DK_BYTES]);

/* Kyber512-90s, round 3 */

#define TWIDDLE_KYBER512_90S_EK_BYTES 800
#define TWIDDLE_KYBER512_90S_DK_BYTES 1632
#define TWIDDLE_KYBER512_90S_CT_BYTES 768
#define TWIDDLE_KYBER512_90S_SS_BYTES 32
#define TWIDDLE_KYBER512_90S_SEED_BYTES 64
#define TWIDDLE_KYBER512_90S_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber512_90s_keypair(uint8_t ek[TWIDDLE_KYBER512_90S_EK_BYTES],
                                          uint8_t dk[TWIDDLE_KYBER512_90S_DK_BYTES]);
TWIDDLE_CALL
twiddle_kyber512_90s_keypair_derand(uint8_t ek[TWIDDLE_KYBER512_90S_EK_BYTES],
                                    uint8_t dk[TWIDDLE_KYBER512_90S_DK_BYTES],
                                    const uint8_t seed[TWIDDLE_KYBER512_90S_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber512_90s_encaps(uint8_t ct[TWIDDLE_KYBER512_90S_CT_BYTES],
                                         uint8_t ss[TWIDDLE_KYBER512_90S_SS_BYTES],
                                         const uint8_t ek[TWIDDLE_KYBER512_90S_EK_BYTES]);
TWIDDLE_CALL
twiddle_kyber512_90s_encaps_derand(uint8_t ct[TWIDDLE_KYBER512_90S_CT_BYTES],
                                   uint8_t ss[TWIDDLE_KYBER512_90S_SS_BYTES],
                                   const uint8_t ek[TWIDDLE_KYBER512_90S_EK_BYTES],
                                   const uint8_t coins[TWIDDLE_KYBER512_90S_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber512_90s_decaps(uint8_t ss[TWIDDLE_KYBER512_90S_SS_BYTES],
                                         const uint8_t ct[TWIDDLE_KYBER512_90S_CT_BYTES],
                                         const uint8_t dk[TWIDDLE_KYBER512_90S_DK_BYTES]);

/* Kyber768-90s, round 3 */

#define TWIDDLE_KYBER768_90S_EK_BYTES 1184
#define TWIDDLE_KYBER768_90S_DK_BYTES 2400
#define TWIDDLE_KYBER768_90S_CT_BYTES 1088
#define TWIDDLE_KYBER768_90S_SS_BYTES 32
#define TWIDDLE_KYBER768_90S_SEED_BYTES 64
#define TWIDDLE_KYBER768_90S_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber768_90s_keypair(uint8_t ek[TWIDDLE_KYBER768_90S_EK_BYTES],
                                          uint8_t dk[TWIDDLE_KYBER768_90S_DK_BYTES]);
TWIDDLE_CALL
twiddle_kyber768_90s_keypair_derand(uint8_t ek[TWIDDLE_KYBER768_90S_EK_BYTES],
                                    uint8_t dk[TWIDDLE_KYBER768_90S_DK_BYTES],
                                    const uint8_t seed[TWIDDLE_KYBER768_90S_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber768_90s_encaps(uint8_t ct[TWIDDLE_KYBER768_90S_CT_BYTES],
                                         uint8_t ss[TWIDDLE_KYBER768_90S_SS_BYTES],
                                         const uint8_t ek[TWIDDLE_KYBER768_90S_EK_BYTES]);
TWIDDLE_CALL
twiddle_kyber768_90s_encaps_derand(uint8_t ct[TWIDDLE_KYBER768_90S_CT_BYTES],
                                   uint8_t ss[TWIDDLE_KYBER768_90S_SS_BYTES],
                                   const uint8_t ek[TWIDDLE_KYBER768_90S_EK_BYTES],
                                   const uint8_t coins[TWIDDLE_KYBER768_90S_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber768_90s_decaps(uint8_t ss[TWIDDLE_KYBER768_90S_SS_BYTES],
                                         const uint8_t ct[TWIDDLE_KYBER768_90S_CT_BYTES],
                                         const uint8_t dk[TWIDDLE_KYBER768_90S_DK_BYTES]);

/* Kyber1024-90s, round 3 */

#define TWIDDLE_KYBER1024_90S_EK_BYTES 1568
#define TWIDDLE_KYBER1024_90S_DK_BYTES 3168
#define TWIDDLE_KYBER1024_90S_CT_BYTES 1568
#define TWIDDLE_KYBER1024_90S_SS_BYTES 32
#define TWIDDLE_KYBER1024_90S_SEED_BYTES 64
#define TWIDDLE_KYBER1024_90S_COINS_BYTES 32

TWIDDLE_CALL twiddle_kyber1024_90s_keypair(uint8_t ek[TWIDDLE_KYBER1024_90S_EK_BYTES],
                                           uint8_t dk[TWIDDLE_KYBER1024_90S_DK_BYTES]);
TWIDDLE_CALL
twiddle_kyber1024_90s_keypair_derand(uint8_t ek[TWIDDLE_KYBER1024_90S_EK_BYTES],
                                     uint8_t dk[TWIDDLE_KYBER1024_90S_DK_BYTES],
                                     const uint8_t seed[TWIDDLE_KYBER1024_90S_SEED_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_90s_encaps(uint8_t ct[TWIDDLE_KYBER1024_90S_CT_BYTES],
                                          uint8_t ss[TWIDDLE_KYBER1024_90S_SS_BYTES],
                                          const uint8_t ek[TWIDDLE_KYBER1024_90S_EK_BYTES]);
TWIDDLE_CALL
twiddle_kyber1024_90s_encaps_derand(uint8_t ct[TWIDDLE_KYBER1024_90S_CT_BYTES],
                                    uint8_t ss[TWIDDLE_KYBER1024_90S_SS_BYTES],
                                    const uint8_t ek[TWIDDLE_KYBER1024_90S_EK_BYTES],
                                    const uint8_t coins[TWIDDLE_KYBER1024_90S_COINS_BYTES]);
TWIDDLE_CALL twiddle_kyber1024_90s_decaps(uint8_t ss[TWIDDLE_KYBER1024_90S_SS_BYTES],
                                          const uint8_t ct[TWIDDLE_KYBER1024_90S_CT_BYTES],
                                          const uint8_t dk[TWIDDLE_KYBER1024_90S_DK_BYTES]);

/* NewHope512, the CCA version of 2020 */

#define TWIDDLE_NEWHOPE512_EK_BYTES 928
#define TWIDDLE_NEWHOPE512_DK_BYTES 1888
#define TWIDDLE_NEWHOPE512_CT_BYTES 1120
#define TWIDDLE_NEWHOPE512_SS_BYTES 32
#define TWIDDLE_NEWHOPE512_SEED_BYTES 64
#define TWIDDLE_NEWHOPE512_COINS_BYTES 32

TWIDDLE_CALL twiddle_newhope512_keypair(uint8_t ek[TWIDDLE_NEWHOPE512_EK_BYTES],
                                        uint8_t dk[TWIDDLE_NEWHOPE512_DK_BYTES]);
TWIDDLE_CALL twiddle_newhope512_keypair_derand(uint8_t ek[TWIDDLE_NEWHOPE512_EK_BYTES],
                                               uint8_t dk[TWIDDLE_NEWHOPE512_DK_BYTES],
                                               const uint8_t seed[TWIDDLE_NEWHOPE512_SEED_BYTES]);
TWIDDLE_CALL twiddle_newhope512_encaps(uint8_t ct[TWIDDLE_NEWHOPE512_CT_BYTES],
                                       uint8_t ss[TWIDDLE_NEWHOPE512_SS_BYTES],
                                       const uint8_t ek[TWIDDLE_NEWHOPE512_EK_BYTES]);
TWIDDLE_CALL twiddle_newhope512_encaps_derand(uint8_t ct[TWIDDLE_NEWHOPE512_CT_BYTES],
                                              uint8_t ss[TWIDDLE_NEWHOPE512_SS_BYTES],
                                              const uint8_t ek[TWIDDLE_NEWHOPE512_EK_BYTES],
                                              const uint8_t coins[TWIDDLE_NEWHOPE512_COINS_BYTES]);
TWIDDLE_CALL twiddle_newhope512_decaps(uint8_t ss[TWIDDLE_NEWHOPE512_SS_BYTES],
                                       const uint8_t ct[TWIDDLE_NEWHOPE512_CT_BYTES],
                                       const uint8_t dk[TWIDDLE_NEWHOPE512_DK_BYTES]);

/* NewHope1024, the CCA version of 2020 */

#define TWIDDLE_NEWHOPE1024_EK_BYTES 1824
#define TWIDDLE_NEWHOPE1024_DK_BYTES 3680
#define TWIDDLE_NEWHOPE1024_CT_BYTES 2208
#define TWIDDLE_NEWHOPE1024_SS_BYTES 32
#define TWIDDLE_NEWHOPE1024_SEED_BYTES 64
#define TWIDDLE_NEWHOPE1024_COINS_BYTES 32

TWIDDLE_CALL twiddle_newhope1024_keypair(uint8_t ek[TWIDDLE_NEWHOPE1024_EK_BYTES],
                                         uint8_t dk[TWIDDLE_NEWHOPE1024_DK_BYTES]);
TWIDDLE_CALL twiddle_newhope1024_keypair_derand(uint8_t ek[TWIDDLE_NEWHOPE1024_EK_BYTES],
                                                uint8_t dk[TWIDDLE_NEWHOPE1024_DK_BYTES],
                                                const uint8_t seed[TWIDDLE_NEWHOPE1024_SEED_BYTES]);
TWIDDLE_CALL twiddle_newhope1024_encaps(uint8_t ct[TWIDDLE_NEWHOPE1024_CT_BYTES],
                                        uint8_t ss[TWIDDLE_NEWHOPE1024_SS_BYTES],
                                        const uint8_t ek[TWIDDLE_NEWHOPE1024_EK_BYTES]);
TWIDDLE_CALL
twiddle_newhope1024_encaps_derand(uint8_t ct[TWIDDLE_NEWHOPE1024_CT_BYTES],
                                  uint8_t ss[TWIDDLE_NEWHOPE1024_SS_BYTES],
                                  const uint8_t ek[TWIDDLE_NEWHOPE1024_EK_BYTES],
                                  const uint8_t coins[TWIDDLE_NEWHOPE1024_COINS_BYTES]);
TWIDDLE_CALL twiddle_newhope1024_decaps(uint8_t ss[TWIDDLE_NEWHOPE1024_SS_BYTES],
                                        const uint8_t ct[TWIDDLE_NEWHOPE1024_CT_BYTES],
                                        const uint8_t dk[TWIDDLE_NEWHOPE1024_DK_BYTES]);

/* LightSaber, round 3 */

#define TWIDDLE_LIGHTSABER_EK_BYTES 672
#define TWIDDLE_LIGHTSABER_DK_BYTES 1568
#define TWIDDLE_LIGHTSABER_CT_BYTES 736
#define TWIDDLE_LIGHTSABER_SS_BYTES 32
#define TWIDDLE_LIGHTSABER_SEED_BYTES 96
#define TWIDDLE_LIGHTSABER_COINS_BYTES 32

TWIDDLE_CALL twiddle_lightsaber_keypair(uint8_t ek[TWIDDLE_LIGHTSABER_EK_BYTES],
                                        uint8_t dk[TWIDDLE_LIGHTSABER_DK_BYTES]);
TWIDDLE_CALL twiddle_lightsaber_keypair_derand(uint8_t ek[TWIDDLE_LIGHTSABER_EK_BYTES],
                                               uint8_t dk[TWIDDLE_LIGHTSABER_DK_BYTES],
                                               const uint8_t seed[TWIDDLE_LIGHTSABER_SEED_BYTES]);
TWIDDLE_CALL twiddle_lightsaber_encaps(uint8_t ct[TWIDDLE_LIGHTSABER_CT_BYTES],
                                       uint8_t ss[TWIDDLE_LIGHTSABER_SS_BYTES],
                                       const uint8_t ek[TWIDDLE_LIGHTSABER_EK_BYTES]);
TWIDDLE_CALL twiddle_lightsaber_encaps_derand(uint8_t ct[TWIDDLE_LIGHTSABER_CT_BYTES],
                                              uint8_t ss[TWIDDLE_LIGHTSABER_SS_BYTES],
                                              const uint8_t ek[TWIDDLE_LIGHTSABER_EK_BYTES],
                                              const uint8_t coins[TWIDDLE_LIGHTSABER_COINS_BYTES]);
TWIDDLE_CALL twiddle_lightsaber_decaps(uint8_t ss[TWIDDLE_LIGHTSABER_SS_BYTES],
                                       const uint8_t ct[TWIDDLE_LIGHTSABER_CT_BYTES],
                                       const uint8_t dk[TWIDDLE_LIGHTSABER_DK_BYTES]);

/* Saber, round 3 */

#define TWIDDLE_SABER_EK_BYTES 992
#define TWIDDLE_SABER_DK_BYTES 2304
#define TWIDDLE_SABER_CT_BYTES 1088
#define TWIDDLE_SABER_SS_BYTES 32
#define TWIDDLE_SABER_SEED_BYTES 96
#define TWIDDLE_SABER_COINS_BYTES 32

TWIDDLE_CALL twiddle_saber_keypair(uint8_t ek[TWIDDLE_SABER_EK_BYTES],
                                   uint8_t dk[TWIDDLE_SABER_DK_BYTES]);
TWIDDLE_CALL twiddle_saber_keypair_derand(uint8_t ek[TWIDDLE_SABER_EK_BYTES],
                                          uint8_t dk[TWIDDLE_SABER_DK_BYTES],
                                          const uint8_t seed[TWIDDLE_SABER_SEED_BYTES]);
TWIDDLE_CALL twiddle_saber_encaps(uint8_t ct[TWIDDLE_SABER_CT_BYTES],
                                  uint8_t ss[TWIDDLE_SABER_SS_BYTES],
                                  const uint8_t ek[TWIDDLE_SABER_EK_BYTES]);
TWIDDLE_CALL twiddle_saber_encaps_derand(uint8_t ct[TWIDDLE_SABER_CT_BYTES],
                                         uint8_t ss[TWIDDLE_SABER_SS_BYTES],
                                         const uint8_t ek[TWIDDLE_SABER_EK_BYTES],
                                         const uint8_t coins[TWIDDLE_SABER_COINS_BYTES]);
TWIDDLE_CALL twiddle_saber_decaps(uint8_t ss[TWIDDLE_SABER_SS_BYTES],
                                  const uint8_t ct[TWIDDLE_SABER_CT_BYTES],
                                  const uint8_t dk[TWIDDLE_SABER_DK_BYTES]);

/* FireSaber, round 3 */

#define TWIDDLE_FIRESABER_EK_BYTES 1312
#define TWIDDLE_FIRESABER_DK_BYTES 3040
#define TWIDDLE_FIRESABER_CT_BYTES 1472
#define TWIDDLE_FIRESABER_SS_BYTES 32
#define TWIDDLE_FIRESABER_SEED_BYTES 96
#define TWIDDLE_FIRESABER_COINS_BYTES 32

TWIDDLE_CALL twiddle_firesaber_keypair(uint8_t ek[TWIDDLE_FIRESABER_EK_BYTES],
                                       uint8_t dk[TWIDDLE_FIRESABER_DK_BYTES]);
TWIDDLE_CALL twiddle_firesaber_keypair_derand(uint8_t ek[TWIDDLE_FIRESABER_EK_BYTES],
                                              uint8_t dk[TWIDDLE_FIRESABER_DK_BYTES],
                                              const uint8_t seed[TWIDDLE_FIRESABER_SEED_BYTES]);
TWIDDLE_CALL twiddle_firesaber_encaps(uint8_t ct[TWIDDLE_FIRESABER_CT_BYTES],
                                      uint8_t ss[TWIDDLE_FIRESABER_SS_BYTES],
                                      const uint8_t ek[TWIDDLE_FIRESABER_EK_BYTES]);
TWIDDLE_CALL twiddle_firesaber_encaps_derand(uint8_t ct[TWIDDLE_FIRESABER_CT_BYTES],
                                             uint8_t ss[TWIDDLE_FIRESABER_SS_BYTES],
                                             const uint8_t ek[TWIDDLE_FIRESABER_EK_BYTES],
                                             const uint8_t coins[TWIDDLE_FIRESABER_COINS_BYTES]);
TWIDDLE_CALL twiddle_firesaber_decaps(uint8_t ss[TWIDDLE_FIRESABER_SS_BYTES],
                                      const uint8_t ct[TWIDDLE_FIRESABER_CT_BYTES],
                                      const uint8_t dk[TWIDDLE_FIRESABER_DK_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
