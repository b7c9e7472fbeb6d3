/* The ring of polynomials mod (x^n + 1, q), for a power of two n and a prime q = 1 mod n. Valid
 * C++. */
#ifndef TWIDDLE_RING_H
#define TWIDDLE_RING_H

#include <stdbool.h>

#include "twiddle/common.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The NTT is complete if q = 1 mod 2n. Otherwise it stops a layer early, at pairs of coefficients.
 */
typedef struct {
    uint32_t n, q, root, layers;
    uint32_t minus_q_inverse, radix_squared; /* for Montgomery multiplication by 2^32 */
} twiddle_ring;

static inline bool twiddle_ring_is_complete(const twiddle_ring *ring) {
    return ring->n >> ring->layers == 1;
}

/* Takes n from 4 to 65536, and q below 2^31. `root` has order 2n if the NTT is complete, or else n.
 * If it is 0, the least such is taken, which is that of FIPS 203 and 204. Gives 0 or
 * TWIDDLE_ERR_RING. */
int twiddle_ring_init(twiddle_ring *ring, uint32_t n, uint32_t q, uint32_t root);

/* Subtracts q from a value below 2q if it can, in constant time. */
static inline uint32_t twiddle_ring_fold(const twiddle_ring *ring, uint32_t value) {
    // NOLINTNEXTLINE(misc-const-correctness): it misses that the barrier writes this
    uint32_t negative = 0U - ((value - ring->q) >> 31);
    __asm__("" : "+r"(negative));
    return value - ring->q + (negative & ring->q);
}

/* a·b / 2^32 mod q, for a and b below q. */
static inline uint32_t twiddle_ring_montgomery(const twiddle_ring *ring, uint32_t a, uint32_t b) {
    const uint64_t product = (uint64_t)a * b;
    const uint32_t multiple = (uint32_t)product * ring->minus_q_inverse;
    return twiddle_ring_fold(ring, (uint32_t)((product + (uint64_t)multiple * ring->q) >> 32));
}

static inline uint32_t twiddle_ring_times(const twiddle_ring *ring, uint32_t a, uint32_t b) {
    return twiddle_ring_montgomery(ring, twiddle_ring_montgomery(ring, a, b), ring->radix_squared);
}

/* The exponent is public. */
uint32_t twiddle_ring_power(const twiddle_ring *ring, uint32_t base, uint32_t exponent);

/* root^BitRev(k): the twiddle of block k - 2^l in layer l. */
uint32_t twiddle_ring_zeta(const twiddle_ring *ring, uint32_t k);

/* An incomplete NTT leaves pair i reduced mod X^2 - gamma(i). */
uint32_t twiddle_ring_gamma(const twiddle_ring *ring, uint32_t i);

/* What the inverse NTT scales by: 2^-layers. */
static inline uint32_t twiddle_ring_scale(const twiddle_ring *ring) {
    return ring->q - ((ring->q - 1) >> ring->layers);
}

#ifdef __cplusplus
}
#endif

#endif
