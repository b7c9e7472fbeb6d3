#include "fields.h"

/* Sixteen fields are whole halfwords. With a constant width, all of the bookkeeping folds away. */
enum { GROUP = 16 };

__attribute__((always_inline)) static inline void pack(uint8_t *out, const int16_t *c, size_t count,
                                                       unsigned width, size_t group) {
    uint32_t bits = 0;
    unsigned held = 0;
#pragma GCC unroll 1
    for (const int16_t *end = c + count; c != end; c += group) {
        held = group == GROUP ? 0 : held;
#pragma GCC unroll 16
        for (size_t i = 0; i < group; i++) {
            bits |= ((uint32_t)c[i] & ((1U << width) - 1)) << held;
            held += width;
            if (held >= 16) {
                *out++ = (uint8_t)bits;
                *out++ = (uint8_t)(bits >> 8);
                bits >>= 16;
                held -= 16;
            }
        }
    }
}

__attribute__((always_inline)) static inline void
unpack(int16_t *c, const uint8_t *in, size_t count, unsigned width, size_t group) {
    uint32_t bits = 0;
    unsigned held = 0;
#pragma GCC unroll 1
    for (const int16_t *end = c + count; c != end; c += group) {
        held = group == GROUP ? 0 : held;
#pragma GCC unroll 16
        for (size_t i = 0; i < group; i++) {
            if (held < width) {
                bits |= (in[0] | (uint32_t)in[1] << 8) << held;
                in += 2;
                held += 16;
            }
            c[i] = (int16_t)(bits & ((1U << width) - 1));
            bits >>= width;
            held -= width;
        }
    }
}

/* Most fields have one of three widths. */
#define BY_WIDTH(move, to, from)          \
    switch (width) {                      \
    case 10:                              \
        move(to, from, count, 10, GROUP); \
        break;                            \
    case 13:                              \
        move(to, from, count, 13, GROUP); \
        break;                            \
    case 14:                              \
        move(to, from, count, 14, GROUP); \
        break;                            \
    default:                              \
        move(to, from, count, width, 1);  \
    }

void fields_pack(uint8_t *out, const int16_t *c, size_t count, unsigned width) {
    BY_WIDTH(pack, out, c)
}

void fields_unpack(int16_t *c, const uint8_t *in, size_t count, unsigned width) {
    BY_WIDTH(unpack, c, in)
}
