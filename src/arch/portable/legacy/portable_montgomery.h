/* Montgomery's reduction with R = 2^16 in 32-bit words, for any odd q of up to 14 bits. */
#ifndef TWIDDLE_PORTABLE_MONTGOMERY_H
#define TWIDDLE_PORTABLE_MONTGOMERY_H

#include "secret.h"

typedef struct {
    int32_t q;
    uint32_t inverse; /* of q mod 2^16, times 2^16 */
} modulus;

/* Hides the constants, or a compiler would turn each multiplication into a longer chain of shifts.
 */
static inline modulus modulus_of(uint32_t q, uint32_t inverse) {
    return (modulus){(int32_t)opaque(q), opaque(inverse << 16)};
}

/* x / R mod q, within ±(|x| / R + q/2), for |x| below 3·2^29. */
static inline int32_t reduced(int32_t x, modulus m) {
    return (x - ((int32_t)((uint32_t)x * m.inverse) >> 16) * m.q) >> 16;
}

/* x mod q in [0, q), for x in [-q, q). */
static inline int32_t lifted(int32_t x, modulus m) {
    return x + (negative_mask(x) & m.q);
}

#endif
