/* The entry points of one parameter set that draw randomness, and their `_derand` twins, under the
 * streaming schedule. Each owns a workspace of just the size that the set needs. The file that
 * includes this defines NAME(call), SIZE(buffer), K, PARAMS, STEPS, WIPE_STACK, KEYGEN(s, ek, dk,
 * seed) and ENCAPS(s, ct, ss, ek, coins), of which the last gives a result. */
#include "schedule.h"
#include "wipe_stack.h"

static const mlkem_params params = PARAMS;

/* Declares the schedule `s`. Without the barrier, GCC 12 for RISC-V with frame pointers stores into
 * a large frame before it has moved sp below it, where an interrupt would overwrite it. */
#define START                            \
    __asm__ volatile("" : : : "memory"); \
    SCHEDULE_MEMORY(K, 1) memory;        \
    schedule *const s = STREAMING_START(memory, &params, STEPS)

__attribute__((always_inline)) static inline int finish(schedule *s, int result) {
    schedule_wipe(s);
    processor_wipe_registers();
    WIPE_STACK();
    return result;
}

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
