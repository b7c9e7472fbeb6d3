/* The entry points of one parameter set under the streaming schedule. Each owns a workspace of just
 * the size that the set needs. The file that includes this defines K, PARAMS, STEPS, WIPE_STACK and
 * the macros that random_calls.h asks for. */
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

#include "random_calls.h"
