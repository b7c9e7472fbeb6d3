/* The Keccak state and the NTT domain of the portable kernels. */
#ifndef TWIDDLE_PORTABLE_TYPES_H
#define TWIDDLE_PORTABLE_TYPES_H

#include "fips202.h"
#include "params.h"

typedef struct {
    uint64_t words[KECCAK_WORDS];
} keccak_state;

/* In the order of FIPS 203, unscaled. */
typedef struct {
    int16_t c[N];
} poly_ntt;

/* For each pair: b0, b1 and b1·gamma, times 2^16, within ±2500. */
typedef struct {
    int16_t low[N / 2], high[N / 2], twisted[N / 2];
} poly_factor;

/* Times 2^16. */
typedef struct {
    int32_t c[N];
} poly_sum;

typedef struct {
    union {
        poly poly;
        poly_ntt ntt;
    };
    poly_sum sum;
} poly_buffer;

#endif
