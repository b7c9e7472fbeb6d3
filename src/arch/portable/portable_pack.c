/* Compression, messages and comparison. */
#include "secret.h"
#include "stream_kernels.h"

/* round(x·2^d / q) mod 2^d, for any x. The estimate is at most one too small, and its remainder
 * says whether it is. 80635 / 2^(12 - d) is 2^(16 + d) / q. */
static inline uint32_t compress(int32_t x, unsigned d) {
    const int32_t reciprocal = (80635 + (INT32_C(1) << (11 - d))) >> (12 - d);
    const int32_t estimate = (x * reciprocal) >> 16;
    const int32_t remainder = x * (INT32_C(1) << d) - estimate * Q;
    return ((uint32_t)estimate + ((uint32_t)((Q >> 1) - remainder) >> 31)) & ((1U << d) - 1);
}

/* Reads d-bit fields from a byte string, least significant first. */
typedef struct {
    const uint8_t *in;
    uint32_t bits;
    unsigned count;
} field_reader;

/* round(field·q / 2^d) of the next field. */
static inline int16_t decompress_next(field_reader *reader, unsigned d) {
    while (reader->count < d) {
        reader->bits |= (uint32_t)*reader->in++ << reader->count;
        reader->count += 8;
    }
    const uint32_t field = reader->bits & ((1U << d) - 1);
    reader->bits >>= d;
    reader->count -= d;
    return (int16_t)(((2 * field * Q >> d) + 1) >> 1);
}

/* Eight fields fill d bytes. Writing trails reading, so `out` may be `p`. */
static inline void compress_all(uint8_t *out, const poly *p, unsigned d) {
    for (size_t i = 0; i < N; i += 8) {
        uint32_t bits = 0;
        unsigned count = 0;
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++) {
            bits |= compress(p->c[i + j], d) << count;
            for (count += d; count >= 8; count -= 8) {
                *out++ = (uint8_t)bits;
                bits >>= 8;
            }
        }
    }
}

void poly_compress(uint8_t *out, const poly *p, unsigned d) {
    if (d == 10) { /* most calls: worth a copy with constant shifts */
        compress_all(out, p, 10);
    } else {
        compress_all(out, p, d);
    }
}

void poly_decompress(poly *p, const uint8_t *in, unsigned d) {
    field_reader reader = {in, 0, 0};
    for (size_t i = 0; i < N; i++) {
        p->c[i] = decompress_next(&reader, d);
    }
}

void poly_add_message(poly *p, const uint8_t m[SYM_BYTES]) {
    for (size_t i = 0; i < N; i++) {
        const uint32_t mask = opaque(0U - opaque((uint32_t)m[i >> 3] >> (i & 7) & 1));
        p->c[i] = (int16_t)(p->c[i] + (int32_t)(mask & (Q + 1) >> 1));
    }
}

void poly_to_message(uint8_t m[SYM_BYTES], poly *p, const uint8_t *v, unsigned d) {
    field_reader reader = {v, 0, 0};
    for (size_t i = 0; i < SYM_BYTES; i++) {
        uint32_t byte = 0;
        for (size_t j = 0; j < 8; j++) {
            byte |= compress(decompress_next(&reader, d) - p->c[8 * i + j], 1) << j;
        }
        m[i] = (uint8_t)byte;
    }
}

uint32_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t differ = 0;
    for (size_t i = 0; i < size; i += 4) {
        differ = opaque(differ | (load32(a + i) ^ load32(b + i)));
    }
    return differ;
}
