/* ML-KEM's operations on a multiplier whose ring is set. Each wipes the core afterwards. */
#include "kem.h"
#include "wipe_stack.h"

/* In the order of Python's Operation. */
typedef enum {
    KEYGEN,
    ENCAPS,
    DECAPS,
    DECAPS_PRECHECKED,
    CHECK_EK,
    CHECK_DK,
    VALIDATE_DK
} operation;

__attribute__((noinline)) static int operate(schedule *s, operation op, const uint8_t *const in[2],
                                             uint8_t *const out[2]) {
    uint8_t ct[MAX_CT_BYTES];
    switch (op) {
    case KEYGEN:
        kem_keygen(s, 1, out[0], out[1], in[0]);
        return 0;
    case ENCAPS:
        return kem_encaps_one(s, out[0], out[1], in[0], in[1]);
    case CHECK_EK:
        return kem_check_ek(s->params, in[0]);
    case CHECK_DK:
        return kem_check_dk(s, in[0]);
    case VALIDATE_DK:
        return kem_validate_dk(s, ct, in[0]);
    default: {
        const kem_keys keys = keys_from_dk(s->params, in[0], op == DECAPS);
        return kem_decaps(s, 1, NULL, out[0], in[1], &keys);
    }
    }
}

/* After TWIDDLE_ERR_DEVICE the outputs are worthless, and the caller wipes them. */
int simulation_kem(twiddle_polymul *core, size_t k, operation op, const uint8_t *const in[2],
                   uint8_t *const out[2]) {
    static const mlkem_params sets[] = {MLKEM512_PARAMS, MLKEM768_PARAMS, MLKEM1024_PARAMS};
    SCHEDULE_MEMORY(MAX_K, 1) memory;
    schedule *s = SCHEDULE_START(memory, &sets[k - 2]);
    s->buffer.core = core;
    s->buffer.error = 0;
    const int result = operate(s, op, in, out);
    const int failed = s->buffer.error | twiddle_polymul_wipe(core);
    schedule_wipe(s);
    wipe_stack();
    return failed != 0 ? TWIDDLE_ERR_DEVICE : result;
}
