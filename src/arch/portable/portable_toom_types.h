/* Saber's products by Toom-Cook 4 and two levels of Karatsuba: 7·9 products of 16 coefficients, mod
 * 2^16. A row's are summed as they are, and interpolated once. */
#ifndef TWIDDLE_PORTABLE_TOOM_TYPES_H
#define TWIDDLE_PORTABLE_TOOM_TYPES_H

#include "params.h"

enum { SABER_FACTOR_BITS = 10, TOOM_POINTS = 7, TOOM_PIECES = 9, TOOM_SIZE = 16 };

typedef struct {
    _Alignas(4) uint16_t pieces[TOOM_POINTS][TOOM_PIECES][TOOM_SIZE];
} saber_factor;

typedef struct {
    _Alignas(4) uint16_t pieces[TOOM_POINTS][TOOM_PIECES][2 * TOOM_SIZE];
    saber_factor other;
} saber_sum;

/* Adds the product of two pieces. */
#define toom_schoolbook BACKEND(toom_schoolbook)
void toom_schoolbook(uint16_t sum[2 * TOOM_SIZE], const uint16_t a[TOOM_SIZE],
                     const uint16_t b[TOOM_SIZE]);

#endif
