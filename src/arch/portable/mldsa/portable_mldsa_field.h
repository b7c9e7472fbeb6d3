/* Reductions of coefficients, with masks that no compiler can turn into branches. */
#ifndef TWIDDLE_PORTABLE_MLDSA_FIELD_H
#define TWIDDLE_PORTABLE_MLDSA_FIELD_H

#include "mldsa_layout.h"
#include "secret.h"

/* Takes `a` from [-q, q) to [0, q). */
static inline int32_t make_natural(int32_t a) {
    /*@ split a < 0; */
    a += negative_mask(a) & Q;
    /*@ merge a < 0; */
    return a;
}

/* a mod q, within ±(2^22 + |a|/2^10), since q is 2^23 - 2^13 + 1. */
static inline int32_t reduce(int32_t a) {
    return a - ((a + (1 << 22)) >> 23) * Q;
}

/* a/256 mod q, in (a/256 - q, a/256]. Since q is 1 mod 256, (1 - q)/256 is that factor. */
static inline int32_t divide_by_256(int32_t a) {
    return (a >> 8) - (a & 255) * ((Q - 1) >> 8);
}

#endif
