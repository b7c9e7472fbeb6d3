/* Defines the calls of <twiddle/legacy.h> for one parameter set of NewHope or Saber. The file that
 * includes this defines NAME(call), SIZE(buffer), the type MEMORY, SCHEME, and SHAPE, which is the
 * last three members of its `cca_params`. */
#include "cca.h"
#include "twiddle/legacy.h"
#include "wipe_stack.h"

static const cca_params params = {&(SCHEME), SIZE(EK), SIZE(DK), SIZE(CT), SIZE(SEED), SHAPE};

typedef struct {
    cca_workspace state;
    MEMORY memory;
    uint8_t ct[SIZE(CT)];
} workspace;

/* The barrier is for the reason that entry_point.h gives. */
#define START                            \
    __asm__ volatile("" : : : "memory"); \
    workspace whole;                     \
    cca_workspace *const s = start(&whole)

static inline cca_workspace *start(workspace *whole) {
    whole->state.params = &params;
    whole->state.memory = &whole->memory;
    whole->state.ct = whole->ct;
    return &whole->state;
}

__attribute__((always_inline)) static inline int finish(cca_workspace *s, int result) {
    twiddle_wipe(s, sizeof(workspace));
    processor_wipe_registers();
    cca_wipe_stack();
    return result;
}

#define KEYGEN cca_keygen
#define ENCAPS(s, ct, ss, ek, coins) (cca_encaps(s, ct, ss, ek, coins), 0)

#include "random_calls.h"

int NAME(decaps)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)], const uint8_t dk[SIZE(DK)]) {
    START;
    cca_decaps(s, ss, ct, dk);
    return finish(s, 0);
}
