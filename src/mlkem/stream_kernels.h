/* The further primitives of the streaming schedule. Besides the types in kernels.h, the back end
 * defines:
 *
 *   poly_sum     an accumulator for one polynomial and up to MAX_K products
 *   poly_buffer  with the members `poly`, `ntt` and `sum`, which share memory where they can
 *   entry_cursor how far the product with a sampled matrix entry has come
 *
 * Where a primitive turns one of these types into another, both are members of one `poly_buffer`.
 */
#ifndef TWIDDLE_STREAM_KERNELS_H
#define TWIDDLE_STREAM_KERNELS_H

#include "kernels.h"

/* Adds SamplePolyCBD_eta (Algorithm 8) of 8·eta bytes to 32 coefficients. eta is 2 or 3. */
#define noise_add32 BACKEND(noise_add32)
void noise_add32(int16_t c[32], const uint8_t *in, size_t eta);

/* ByteEncode_d(Compress_d(p)), for d in {4, 5, 10, 11}, of what `ntt_inverse` gives with noise and
 * a message added. `out` may be `p`. */
#define poly_compress BACKEND(poly_compress)
void poly_compress(uint8_t *out, const poly *p, unsigned d);

/* Decompress_d(ByteDecode_d(in)), in [0, q), for d in {10, 11}. */
#define poly_decompress BACKEND(poly_decompress)
void poly_decompress(poly *p, const uint8_t *in, unsigned d);

/* Adds Decompress_1 of a message. */
#define poly_add_message BACKEND(poly_add_message)
void poly_add_message(poly *p, const uint8_t m[SYM_BYTES]);

/* Compress_1(Decompress_d(v) - p), for `p` from `ntt_inverse`, which it may overwrite. */
#define poly_to_message BACKEND(poly_to_message)
void poly_to_message(uint8_t m[SYM_BYTES], poly *p, const uint8_t *v, unsigned d);

/* ByteEncode_12, fully reduced, of the result of `ntt_forward` or `ntt_from_sum`. */
#define ntt_encode BACKEND(ntt_encode)
void ntt_encode(uint8_t out[POLY_BYTES], const poly_ntt *p);

/* Takes the result of `ntt_forward`. */
#define factor_from_ntt BACKEND(factor_from_ntt)
void factor_from_ntt(poly_factor *out, const poly_ntt *in);

/* Starts a sum at the result of `ntt_forward`. A sum of all zero bytes is 0. */
#define sum_from_ntt BACKEND(sum_from_ntt)
void sum_from_ntt(poly_sum *out, const poly_ntt *in);

#define ntt_from_sum BACKEND(ntt_from_sum)
void ntt_from_sum(poly_ntt *out, const poly_sum *in);

/* Adds the product (Algorithm 11) of b and an encoded polynomial, with any 12-bit fields. */
#define sum_add_encoded BACKEND(sum_add_encoded)
void sum_add_encoded(poly_sum *sum, const uint8_t a[POLY_BYTES], const poly_factor *b);

/* Starts adding the product of b and a matrix entry that is yet to be sampled. */
#define entry_start BACKEND(entry_start)
void entry_start(entry_cursor *entry, poly_sum *sum, const poly_factor *b);

/* Feeds SampleNTT (Algorithm 7) a multiple of 24 bytes. Returns true once the product is added. */
#define entry_take BACKEND(entry_take)
bool entry_take(entry_cursor *entry, const uint8_t *in, size_t size);

#endif
