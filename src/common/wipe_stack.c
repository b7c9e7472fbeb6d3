#include "wipe_stack.h"

#include "twiddle/common.h"

__attribute__((noinline)) void wipe_stack(void) {
    uint32_t below[(STACK_WIPE_BYTES + TWIDDLE_EXTRA_WIPE_BYTES) / sizeof(uint32_t)];
    twiddle_wipe(below, sizeof below);
}
