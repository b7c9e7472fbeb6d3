/* Polynomials as strings of fields, least significant bit first. */
#ifndef TWIDDLE_FIELDS_H
#define TWIDDLE_FIELDS_H

#include "backend.h"
#include "params.h"

/* Both take a multiple of 16 fields, of at most 16 bits. Higher bits of a coefficient are dropped.
 */
#define fields_pack BACKEND(fields_pack)
void fields_pack(uint8_t *out, const int16_t *c, size_t count, unsigned width);

#define fields_unpack BACKEND(fields_unpack)
void fields_unpack(int16_t *c, const uint8_t *in, size_t count, unsigned width);

/* A kernel: each coefficient is the weight of `half` bits less that of the next `half`, which is 3,
 * 4, 5 or 8. `c` is aligned to 4 bytes, `count` is a multiple of 16, and 4 more bytes may be read.
 */
#define binomial_sample BACKEND(binomial_sample)
void binomial_sample(int16_t *c, const uint8_t *in, size_t count, unsigned half);

#endif
