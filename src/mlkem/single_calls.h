/* Defines the single calls of <twiddle/mlkem.h> for one parameter set, in firmware. */
#include "kem.h"
#include "twiddle/mlkem.h"

#define STEPS (&keccak_steps)
#define WIPE_STACK wipe_stack
#define KEYGEN(s, ek, dk, seed) kem_keygen(s, 1, ek, dk, seed)
#define ENCAPS kem_encaps_one

#include "entry_point.h"

__attribute__((noinline)) static int decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *dk,
                                            bool check) {
    START;
    const kem_keys keys = keys_from_dk(&params, dk, check);
    return finish(s, kem_decaps(s, 1, NULL, ss, ct, &keys));
}

int NAME(decaps)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)], const uint8_t dk[SIZE(DK)]) {
    return decaps(ss, ct, dk, true);
}

int NAME(decaps_prechecked)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)],
                            const uint8_t dk[SIZE(DK)]) {
    return decaps(ss, ct, dk, false);
}

int NAME(check_ek)(const uint8_t ek[SIZE(EK)]) {
    return kem_check_ek(&params, ek);
}

int NAME(check_dk)(const uint8_t dk[SIZE(DK)]) {
    START;
    return kem_check_dk(s, dk);
}

int NAME(validate_dk)(const uint8_t dk[SIZE(DK)]) {
    START;
    uint8_t ct[SIZE(CT)];
    return finish(s, kem_validate_dk(s, ct, dk));
}
