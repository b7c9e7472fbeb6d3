#include "saber_kernels.h"

/* Each output is a sum over the first piece, against a window of the second that has zeroes on both
 * sides: rows of equal length, which compilers make vector instructions of. */
void toom_schoolbook(uint16_t sum[2 * TOOM_SIZE], const uint16_t a[TOOM_SIZE],
                     const uint16_t b[TOOM_SIZE]) {
    uint16_t padded[3 * TOOM_SIZE] = {0};
    uint16_t total[2 * TOOM_SIZE];
    for (size_t i = 0; i < TOOM_SIZE; i++) {
        padded[TOOM_SIZE + i] = b[i];
    }
    for (size_t i = 0; i < 2 * (size_t)TOOM_SIZE; i++) {
        total[i] = sum[i];
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < TOOM_SIZE; i++) {
#pragma GCC unroll 32
        for (size_t j = 0; j < 2 * (size_t)TOOM_SIZE; j++) {
            total[j] = (uint16_t)(total[j] + (uint32_t)a[i] * padded[TOOM_SIZE + j - i]);
        }
    }
    for (size_t i = 0; i < 2 * (size_t)TOOM_SIZE; i++) {
        sum[i] = total[i];
    }
}
