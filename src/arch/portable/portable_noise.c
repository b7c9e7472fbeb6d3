/* The centred binomial distribution. Weights are summed side by side within a word. */
#include "bytes.h"
#include "stream_kernels.h"

static void add_eta2(int16_t c[32], const uint8_t in[16]) {
    for (size_t i = 0; i < 4; i++) {
        const uint32_t bits = load32(in + 4 * i);
        const uint32_t weights = (bits & 0x55555555) + (bits >> 1 & 0x55555555);
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++) {
            const int32_t noise =
                (int32_t)(weights >> 4 * j & 3) - (int32_t)(weights >> (4 * j + 2) & 3);
            c[8 * i + j] = (int16_t)(c[8 * i + j] + noise);
        }
    }
}

static void add_eta3(int16_t c[32], const uint8_t in[24]) {
    for (size_t i = 0; i < 8; i++) {
        const uint32_t bits =
            in[3 * i] | (uint32_t)in[3 * i + 1] << 8 | (uint32_t)in[3 * i + 2] << 16;
        const uint32_t weights =
            (bits & 0x249249) + (bits >> 1 & 0x249249) + (bits >> 2 & 0x249249);
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            const int32_t noise =
                (int32_t)(weights >> 6 * j & 7) - (int32_t)(weights >> (6 * j + 3) & 7);
            c[4 * i + j] = (int16_t)(c[4 * i + j] + noise);
        }
    }
}

void noise_add32(int16_t c[32], const uint8_t *in, size_t eta) {
    if (eta == 2) {
        add_eta2(c, in);
    } else {
        add_eta3(c, in);
    }
}
