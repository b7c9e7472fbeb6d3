/* Products in the NTT domain, and the matrix entries that go into them. */
#include "portable_field.h"
#include "sponge.h"
#include "steps.h"
#include "stream_kernels.h"
#include "twiddle/common.h"

#include "portable_product_table.h"

void factor_from_ntt(poly_factor *out, const poly_ntt *in) {
    for (size_t i = 0; i < N / 2; i++) {
        out->low[i] = multiply(in->c[2 * i], radix);
        out->high[i] = multiply(in->c[2 * i + 1], radix);
        out->twisted[i] = multiply(in->c[2 * i + 1], gammas[i]);
    }
}

void sum_from_ntt(poly_sum *out, const poly_ntt *in) {
    for (size_t i = 0; i < N; i++) {
        out->c[i] = (int32_t)in->c[i] * -1044; /* 2^16 mod q */
    }
}

/* A sum is within ±(8·4095·2500 + 16800·1044), so the result is in (-q, q). */
void ntt_from_sum(poly_ntt *out, const poly_sum *in) {
    for (size_t i = 0; i < N; i++) {
        const int16_t quotient = low_product((int16_t)in->c[i], Q_INVERSE);
        out->c[i] = (int16_t)((in->c[i] >> 16) - high_product(quotient, Q));
    }
}

static void add_product(poly_sum *restrict sum, const int16_t *restrict a,
                        const poly_factor *restrict b) {
    for (size_t i = 0; i < N / 2; i++) {
        const int32_t a0 = a[2 * i];
        const int32_t a1 = a[2 * i + 1];
        sum->c[2 * i] += a0 * b->low[i] + a1 * b->twisted[i];
        sum->c[2 * i + 1] += a0 * b->high[i] + a1 * b->low[i];
    }
}

static inline int16_t first_field(const uint8_t in[3]) {
    return (int16_t)((in[0] | in[1] << 8) & 0xfff);
}

static inline int16_t second_field(const uint8_t in[3]) {
    return (int16_t)(in[1] >> 4 | in[2] << 4);
}

void sum_add_encoded(poly_sum *sum, const uint8_t a[POLY_BYTES], const poly_factor *b) {
    poly_ntt decoded;
    for (size_t i = 0; i < N / 2; i++) {
        decoded.c[2 * i] = first_field(a + 3 * i);
        decoded.c[2 * i + 1] = second_field(a + 3 * i);
    }
    add_product(sum, decoded.c, b);
    twiddle_wipe(&decoded, sizeof decoded);
}

bool encoding_is_reduced(const uint8_t *ek, size_t k) {
    int32_t excess = 0;
    for (size_t i = 0; i < POLY_BYTES * k; i += 3) {
        excess |= (Q - 1 - first_field(ek + i)) | (Q - 1 - second_field(ek + i));
    }
    return excess >= 0;
}

/* Has room for the candidate that may follow the last coefficient. */
typedef union {
    poly_ntt ntt;
    int16_t c[N + 1];
} sampled_entry;

/* Algorithm 7. Every candidate is stored, and a rejected one is overwritten by the next. */
static void sample_entry(sampled_entry *entry, const uint8_t rho[SYM_BYTES], uint8_t x, uint8_t y) {
    const uint8_t indices[2] = {x, y};
    keccak_state state;
    uint8_t block[8 * SHAKE128_RATE];
    sponge_absorb(&state, SHAKE128_RATE, SHAKE_SUFFIX, rho, indices, sizeof indices);
    for (size_t count = 0; count < N;) {
        keccak_permute(&state);
        keccak_extract(&state, 0, block, SHAKE128_RATE);
        for (size_t i = 0; i < sizeof block && count < N; i += 3) {
            const int16_t first = first_field(block + i);
            const int16_t second = second_field(block + i);
            entry->c[count] = first;
            count += first < Q;
            entry->c[count] = second;
            count += second < Q;
        }
    }
}

void step_sample_entry(uint8_t out[POLY_BYTES], const uint8_t rho[SYM_BYTES], uint8_t x,
                       uint8_t y) {
    sampled_entry entry;
    sample_entry(&entry, rho, x, y);
    ntt_encode(out, &entry.ntt);
}

void step_add_entry(poly_sum *sum, const poly_factor *b, const uint8_t rho[SYM_BYTES], uint8_t x,
                    uint8_t y) {
    sampled_entry entry;
    sample_entry(&entry, rho, x, y);
    add_product(sum, entry.c, b);
}

void ntt_encode(uint8_t out[POLY_BYTES], const poly_ntt *p) {
    for (size_t i = 0; i < N / 2; i++) {
        const uint32_t pair = canonical(p->c[2 * i]) | canonical(p->c[2 * i + 1]) << 12;
        out[3 * i] = (uint8_t)pair;
        out[3 * i + 1] = (uint8_t)(pair >> 8);
        out[3 * i + 2] = (uint8_t)(pair >> 16);
    }
}
