/* Arithmetic mod q with no division and no product wider than 32 bits. It is written in 16-bit
 * halves, which compilers turn into vector instructions where there are any. */
#ifndef TWIDDLE_PORTABLE_FIELD_H
#define TWIDDLE_PORTABLE_FIELD_H

#include "params.h"
#include "secret.h"

enum { Q_INVERSE = -3327 }; /* q⁻¹ mod 2^16 */

/* z·2^16 mod q within ±q/2, and that times q⁻¹ mod 2^16. */
typedef struct {
    int16_t scaled, inverse;
} multiplier;

static inline int16_t high_product(int16_t a, int16_t b) {
    return (int16_t)(((int32_t)a * b) >> 16);
}

static inline int16_t low_product(int16_t a, int16_t b) {
    return (int16_t)((int32_t)a * b);
}

/* a·z mod q, within ±(1665 + |a|/39): Montgomery multiplication. */
static inline int16_t multiply(int16_t a, multiplier z) {
    return (int16_t)(high_product(a, z.scaled) - high_product(low_product(a, z.inverse), Q));
}

/* a mod q, within ±q/2. 20159 is 2^26/q, rounded. */
static inline int16_t reduce(int16_t a) {
    return (int16_t)(a - low_product((int16_t)((high_product(a, 20159) + 512) >> 10), Q));
}

/* a mod q, in [0, q). */
static inline uint32_t canonical(int16_t a) {
    const int32_t centred = reduce(a);
    return (uint32_t)centred + ((uint32_t)negative_mask(centred) & Q);
}

#endif
