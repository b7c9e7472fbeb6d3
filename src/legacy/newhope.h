/* NewHope's encryption, in the version of 2020, and the kernels that it needs. */
#ifndef TWIDDLE_NEWHOPE_H
#define TWIDDLE_NEWHOPE_H

#include "cca.h"

enum { NEWHOPE_Q = 12289 };

#define NEWHOPE_MEMORY(n)               \
    struct {                            \
        _Alignas(4) int16_t c[3 * (n)]; \
    }

#define newhope_scheme BACKEND(newhope_scheme)
extern const cca_scheme newhope_scheme;

/* Its public polynomial, with unsigned coefficients below 5q, and its noise. */
#define newhope_uniform BACKEND(newhope_uniform)
void newhope_uniform(int16_t *p, size_t n, const uint8_t rho[SYM_BYTES]);

#define newhope_noise BACKEND(newhope_noise)
void newhope_noise(int16_t *p, size_t n, const uint8_t seed[SYM_BYTES], uint8_t nonce);

/* The kernels take n = 512 or 1024 coefficients at an address aligned to 4 bytes, and give them in
 * [0, q). Slot i of a transform is the value at psi^(2i+1), where psi is 10968 or 7. */

/* Reduces coefficients in (-q, q). */
#define newhope_lift BACKEND(newhope_lift)
void newhope_lift(int16_t *p, size_t n);

/* Puts coefficient i at the index that has its bits reversed. */
#define newhope_reverse BACKEND(newhope_reverse)
void newhope_reverse(int16_t *out, const int16_t *in, size_t n);

/* Both take reduced coefficients in bit-reversed order, which they overwrite. */
#define newhope_forward BACKEND(newhope_forward)
void newhope_forward(int16_t *out, int16_t *in, size_t n);

#define newhope_inverse BACKEND(newhope_inverse)
void newhope_inverse(int16_t *out, int16_t *in, size_t n);

/* Adds a·b slot by slot. `a` has any unsigned 16 bits, and `b` 14. */
#define newhope_add_product BACKEND(newhope_add_product)
void newhope_add_product(int16_t *sum, const int16_t *a, const int16_t *b, size_t n);

#endif
