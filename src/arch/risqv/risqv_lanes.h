/* Pairs of coefficients as words, for kernels in C. */
#ifndef TWIDDLE_RISQV_LANES_H
#define TWIDDLE_RISQV_LANES_H

#include "bytes.h"
#include "twiddle/risqv.h"

/* The compiler takes every added instruction for one cycle. So kernels work in batches, each step
 * on all of a batch before the next, and no instruction waits for the one before it. */
enum { BATCH = 4 };

#define EACH(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < BATCH; (i)++)

static inline uint32_t both_lanes(uint32_t value) {
    return value << 16 | value;
}

static inline any_word *words_of(void *aligned) {
    return aligned;
}

static inline const any_word *const_words_of(const void *aligned) {
    return aligned;
}

#endif
