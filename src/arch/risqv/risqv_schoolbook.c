#include "risqv_lanes.h"
#include "saber_kernels.h"

enum { PAIRS = TOOM_SIZE / 2 };

/* Adds `count` words of the second piece, times every other coefficient of the first. */
__attribute__((always_inline)) static inline void add_rows(any_word *sum, const uint16_t *a,
                                                           const uint32_t *b, size_t count) {
    uint32_t total[TOOM_SIZE];
#pragma GCC unroll 8
    for (size_t i = 0; i < PAIRS; i++) {
        const uint32_t factor = both_lanes(a[2 * i]);
#pragma GCC unroll 9
        for (size_t j = 0; j < count; j++) {
            const uint32_t before = i == 0 || j == count - 1 ? sum[i + j] : total[i + j];
            total[i + j] = twiddle_pq_mac(before, factor, b[j]);
            if (j == 0 || i == PAIRS - 1) {
                sum[i + j] = total[i + j];
            }
        }
    }
}

/* Odd coefficients of the first piece meet the second moved up by a lane. */
void toom_schoolbook(uint16_t sum[2 * TOOM_SIZE], const uint16_t a[TOOM_SIZE],
                     const uint16_t b[TOOM_SIZE]) {
    uint32_t words[PAIRS + 1] = {0};
#pragma GCC unroll 8
    for (size_t j = 0; j < PAIRS; j++) {
        words[j] = const_words_of(b)[j];
    }
    add_rows(words_of(sum), a, words, PAIRS);
#pragma GCC unroll 8
    for (size_t j = PAIRS; j > 0; j--) {
        words[j] = words[j] << 16 | words[j - 1] >> 16;
    }
    words[0] <<= 16;
    add_rows(words_of(sum), a + 1, words, PAIRS + 1);
}
