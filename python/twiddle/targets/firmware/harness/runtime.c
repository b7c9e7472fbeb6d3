/* What firmware would supply. The library leaves little to memcpy and memset, so these are plain.
 */
#include "bytes.h"
#include "twiddle/common.h"

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);

void *memcpy(void *to, const void *from, size_t size) {
    uint8_t *out = to;
    const uint8_t *in = from;
    if ((((uintptr_t)to | (uintptr_t)from) & 3) == 0) {
#pragma GCC unroll 1
        for (; size >= 4; size -= 4, out += 4, in += 4) {
            *(volatile any_word *)(void *)out = *(const any_word *)(const void *)in;
        }
    }
#pragma GCC unroll 1
    for (; size != 0; size--) {
        *(volatile uint8_t *)out++ = *in++;
    }
    return to;
}

void *memset(void *to, int value, size_t size) {
#pragma GCC unroll 1
    for (volatile uint8_t *out = to; size != 0; size--) {
        *out++ = (uint8_t)value;
    }
    return to;
}

/* The emulator points this at the randomness for the next call. Without any, the source fails. */
const uint8_t *harness_randomness;

int twiddle_randombytes(uint8_t *out, size_t size) {
    if (harness_randomness == NULL) {
        return -1;
    }
    memcpy(out, harness_randomness, size);
    harness_randomness = NULL;
    return 0;
}
