/* The two 12-bit fields in three bytes of ByteEncode_12, or of a stream for SampleNTT. */
#ifndef TWIDDLE_ENCODING_H
#define TWIDDLE_ENCODING_H

#include <stdint.h>

static inline int32_t first_field(const uint8_t in[3]) {
    return (in[0] | in[1] << 8) & 0xfff;
}

static inline int32_t second_field(const uint8_t in[3]) {
    return (in[1] | in[2] << 8) >> 4;
}

static inline void store_fields(uint8_t out[3], uint32_t first, uint32_t second) {
    const uint32_t both = first | second << 12;
    out[0] = (uint8_t)both;
    out[1] = (uint8_t)(both >> 8);
    out[2] = (uint8_t)(both >> 16);
}

#endif
