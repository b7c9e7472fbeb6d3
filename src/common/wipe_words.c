/* For firmware, whose C library is often built for size and sets a byte at a time. */
#include "bytes.h"
#include "twiddle/common.h"

void twiddle_wipe(void *memory, size_t size) {
    volatile uint8_t *bytes = memory;
    for (; size != 0 && ((uintptr_t)bytes & 3) != 0; size--) {
        *bytes++ = 0;
    }
    volatile any_word *words = (volatile any_word *)(volatile void *)bytes;
#pragma GCC unroll 1
    for (; size >= 64; size -= 64, words += 16) {
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) {
            words[i] = 0;
        }
    }
#pragma GCC unroll 1
    for (; size >= 4; size -= 4) {
        *words++ = 0;
    }
#pragma GCC unroll 1
    for (bytes = (volatile uint8_t *)words; size != 0; size--) {
        *bytes++ = 0;
    }
}
