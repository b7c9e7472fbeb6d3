#include "ring_transform.h"

static uint32_t add(const twiddle_ring *ring, uint32_t a, uint32_t b) {
    return twiddle_ring_fold(ring, a + b);
}

static uint32_t subtract(const twiddle_ring *ring, uint32_t a, uint32_t b) {
    return twiddle_ring_fold(ring, a + ring->q - b);
}

/* The zetas, then any gammas, in Montgomery form. The scale takes the place of zeta 0. */
void ring_fill_table(const twiddle_ring *ring, uint32_t *table) {
    const uint32_t zetas = 1U << ring->layers;
    for (uint32_t k = 0; k < ring->n; k++) {
        const uint32_t value =
            k < zetas ? twiddle_ring_zeta(ring, k) : twiddle_ring_gamma(ring, k - zetas);
        table[k] = twiddle_ring_montgomery(ring, k == 0 ? twiddle_ring_scale(ring) : value,
                                           ring->radix_squared);
    }
}

void ring_ntt(const twiddle_ring *ring, const uint32_t *table, uint32_t *p) {
    const twiddle_ring r = *ring;
    for (size_t k = 1, distance = r.n / 2; k >> r.layers == 0; distance /= 2) {
        for (uint32_t *low = p; low != p + r.n; low += 2 * distance, k++) {
            for (size_t i = 0; i < distance; i++) {
                const uint32_t product = twiddle_ring_montgomery(&r, low[distance + i], table[k]);
                low[distance + i] = subtract(&r, low[i], product);
                low[i] = add(&r, low[i], product);
            }
        }
    }
}

void ring_intt(const twiddle_ring *ring, const uint32_t *table, uint32_t *p) {
    const twiddle_ring r = *ring;
    for (size_t k = (1U << r.layers) - 1, distance = r.n >> r.layers; k != 0; distance *= 2) {
        for (uint32_t *low = p; low != p + r.n; low += 2 * distance, k--) {
            for (size_t i = 0; i < distance; i++) {
                const uint32_t difference = subtract(&r, low[distance + i], low[i]);
                low[i] = add(&r, low[i], low[distance + i]);
                low[distance + i] = twiddle_ring_montgomery(&r, difference, table[k]);
            }
        }
    }
    for (size_t i = 0; i < r.n; i++) {
        p[i] = twiddle_ring_montgomery(&r, p[i], table[0]);
    }
}

void ring_pointwise(const twiddle_ring *ring, const uint32_t *table, uint32_t *a,
                    const uint32_t *b) {
    const twiddle_ring r = *ring;
    if (twiddle_ring_is_complete(&r)) {
        for (size_t i = 0; i < r.n; i++) {
            a[i] = twiddle_ring_times(&r, a[i], b[i]);
        }
        return;
    }
    for (size_t i = 0; i < r.n; i += 2) {
        const uint32_t twisted = twiddle_ring_montgomery(&r, b[i + 1], table[(r.n + i) / 2]);
        const uint32_t even =
            add(&r, twiddle_ring_times(&r, a[i], b[i]), twiddle_ring_times(&r, a[i + 1], twisted));
        a[i + 1] =
            add(&r, twiddle_ring_times(&r, a[i], b[i + 1]), twiddle_ring_times(&r, a[i + 1], b[i]));
        a[i] = even;
    }
}
