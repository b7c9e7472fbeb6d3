/* NTTs and products in any ring, in software. Coefficients are in [0, q), and time does not depend
 * on them. `table` holds n words from `ring_fill_table`. Valid C++. */
#ifndef TWIDDLE_RING_TRANSFORM_H
#define TWIDDLE_RING_TRANSFORM_H

#include "twiddle_ring.h"

#ifdef __cplusplus
extern "C" {
#endif

void ring_fill_table(const twiddle_ring *ring, uint32_t *table);
void ring_ntt(const twiddle_ring *ring, const uint32_t *table, uint32_t *p);
void ring_intt(const twiddle_ring *ring, const uint32_t *table, uint32_t *p);

/* Multiplies a by b, in the NTT domain. */
void ring_pointwise(const twiddle_ring *ring, const uint32_t *table, uint32_t *a,
                    const uint32_t *b);

#ifdef __cplusplus
}
#endif

#endif
