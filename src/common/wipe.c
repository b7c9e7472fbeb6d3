#include "bytes.h"
#include "twiddle/common.h"

void twiddle_wipe(void *memory, size_t size) {
    if (size != 0) {
        zero_bytes(memory, size);
        /* The zeroes now count as read, even under link-time optimisation. */
        __asm__ volatile("" : : "r"(memory) : "memory");
    }
}
