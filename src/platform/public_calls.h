/* Defines the functions of <twiddle/mlkem.h> for one parameter set of the host library. The file
 * that includes this defines NAME(call), SIZE(buffer) and PARAMS. */
#include "calls.h"
#include "twiddle/mlkem.h"

static const mlkem_params params = PARAMS;

#define CALL(function, ...) twiddle_best_backend()->function(&params, __VA_ARGS__)

int NAME(keypair)(uint8_t ek[SIZE(EK)], uint8_t dk[SIZE(DK)]) {
    return CALL(keygen, 1, ek, dk, NULL);
}

int NAME(keypair_derand)(uint8_t ek[SIZE(EK)], uint8_t dk[SIZE(DK)],
                         const uint8_t seed[SIZE(SEED)]) {
    return CALL(keygen, 1, ek, dk, seed);
}

int NAME(encaps)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)], const uint8_t ek[SIZE(EK)]) {
    return CALL(encaps, 1, NULL, ct, ss, ek, NULL);
}

int NAME(encaps_derand)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)], const uint8_t ek[SIZE(EK)],
                        const uint8_t coins[SIZE(COINS)]) {
    return CALL(encaps, 1, NULL, ct, ss, ek, coins);
}

int NAME(decaps)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)], const uint8_t dk[SIZE(DK)]) {
    return CALL(decaps, 1, NULL, ss, ct, dk, true);
}

int NAME(decaps_prechecked)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)],
                            const uint8_t dk[SIZE(DK)]) {
    return CALL(decaps, 1, NULL, ss, ct, dk, false);
}

int NAME(check_ek)(const uint8_t ek[SIZE(EK)]) {
    return CALL(check_ek, ek);
}

int NAME(check_dk)(const uint8_t dk[SIZE(DK)]) {
    return CALL(check_dk, dk);
}

int NAME(validate_dk)(const uint8_t dk[SIZE(DK)]) {
    return CALL(validate_dk, dk);
}

int NAME(prepare_public)(NAME(public) * key, const uint8_t ek[SIZE(EK)]) {
    return CALL(public_from_ek, key, sizeof *key, ek);
}

int NAME(prepare_private)(NAME(private) * key, const uint8_t dk[SIZE(DK)]) {
    return CALL(private_from_dk, key, sizeof *key, dk);
}

int NAME(prepare_seed)(NAME(private) * key, uint8_t ek[SIZE(EK)], const uint8_t seed[SIZE(SEED)]) {
    return CALL(private_from_seed, key, sizeof *key, ek, seed);
}

int NAME(encaps_prepared)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)], const NAME(public) * key) {
    return CALL(encaps_prepared, 1, NULL, ct, ss, key, NULL);
}

int NAME(encaps_prepared_derand)(uint8_t ct[SIZE(CT)], uint8_t ss[SIZE(SS)],
                                 const NAME(public) * key, const uint8_t coins[SIZE(COINS)]) {
    return CALL(encaps_prepared, 1, NULL, ct, ss, key, coins);
}

int NAME(decaps_prepared)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)],
                          const NAME(private) * key) {
    return CALL(decaps_prepared, 1, NULL, ss, ct, key);
}

int NAME(keypair_batch)(size_t n, uint8_t *ek, uint8_t *dk) {
    return CALL(keygen, n, ek, dk, NULL);
}

int NAME(keypair_batch_derand)(size_t n, uint8_t *ek, uint8_t *dk, const uint8_t *seeds) {
    return CALL(keygen, n, ek, dk, seeds);
}

int NAME(encaps_batch)(size_t n, int *status, uint8_t *ct, uint8_t *ss, const uint8_t *ek) {
    return CALL(encaps, n, status, ct, ss, ek, NULL);
}

int NAME(encaps_batch_derand)(size_t n, int *status, uint8_t *ct, uint8_t *ss, const uint8_t *ek,
                              const uint8_t *coins) {
    return CALL(encaps, n, status, ct, ss, ek, coins);
}

int NAME(decaps_batch)(size_t n, int *status, uint8_t *ss, const uint8_t *ct, const uint8_t *dk) {
    return CALL(decaps, n, status, ss, ct, dk, true);
}

int NAME(encaps_prepared_batch)(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                const NAME(public) * key) {
    return CALL(encaps_prepared, n, status, ct, ss, key, NULL);
}

int NAME(encaps_prepared_batch_derand)(size_t n, int *status, uint8_t *ct, uint8_t *ss,
                                       const NAME(public) * key, const uint8_t *coins) {
    return CALL(encaps_prepared, n, status, ct, ss, key, coins);
}

int NAME(decaps_prepared_batch)(size_t n, int *status, uint8_t *ss, const uint8_t *ct,
                                const NAME(private) * key) {
    return CALL(decaps_prepared, n, status, ss, ct, key);
}
