/* The entry points of one parameter set that draw randomness, and their `_derand` twins. The file
 * that includes this defines NAME(call), SIZE(buffer), KEYGEN(s, ek, dk, seed) and ENCAPS(s, ct,
 * ss, ek, coins), of which the last gives a result. Its START declares the workspace `s`, and its
 * `finish` wipes that. */
#include "twiddle/common.h"

int NAME(keypair_derand)(uint8_t ek[SIZE(EK)], uint8_t dk[SIZE(DK)],
                         const uint8_t seed[SIZE(SEED)]) {
    START;
    KEYGEN(s, ek, dk, seed);
    return finish(s, 0);
}

int NAME(keypair)(uint8_t ek[SIZE(EK)], uint8_t dk[SIZE(DK)]) {
    START;
    if (twiddle_randombytes(s->secrets->seed, SIZE(SEED)) != 0) {
        twiddle_wipe(ek, SIZE(EK));
        twiddle_wipe(dk, SIZE(DK));
        return finish(s, TWIDDLE_ERR_RANDOM);
    }
    KEYGEN(s, ek, dk, s->secrets->seed);
    return finish(s, 0);
}

int NAME(encaps_derand)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)], const uint8_t ek[SIZE(EK)],
                        const uint8_t coins[SIZE(COINS)]) {
    START;
    return finish(s, ENCAPS(s, ct, ss, ek, coins));
}

int NAME(encaps)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)], const uint8_t ek[SIZE(EK)]) {
    START;
    if (twiddle_randombytes(s->secrets->message, SIZE(COINS)) != 0) {
        twiddle_wipe(ct, SIZE(CT));
        twiddle_wipe(ss, SIZE(SS));
        return finish(s, TWIDDLE_ERR_RANDOM);
    }
    return finish(s, ENCAPS(s, ct, ss, ek, s->secrets->message));
}
