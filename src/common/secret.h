/* Handling secrets: no branch, address or variable-time instruction may depend on one. */
#ifndef TWIDDLE_SECRET_H
#define TWIDDLE_SECRET_H

#include "bytes.h"

/* Hides a value from the optimiser, which would otherwise turn some masks into branches, and
 * some multiplications by a constant into long chains of shifts. */
static inline uint32_t opaque(uint32_t value) {
    __asm__("" : "+r"(value));
    return value;
}

/* Returns all ones if `value` is not 0, else 0. */
static inline uint32_t nonzero_mask(uint32_t value) {
    return opaque(0U - (opaque(value | (0U - value)) >> 31));
}

/* Returns -1 if `a` is negative, else 0. Without the inner barrier, Clang makes a comparison of the
 * sign of a difference, and for a Cortex-M0 a branch of that. */
static inline int32_t negative_mask(int32_t a) {
    const int32_t hidden = (int32_t)opaque((uint32_t)a);
    return (int32_t)opaque((uint32_t)(hidden >> 31));
}

/* Returns 0 exactly if the strings are equal. */
static inline uint32_t bytes_difference(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= (uint32_t)(a[i] ^ b[i]);
    }
    return bits;
}

/* Copies 32 bytes if `mask` is all ones, and nothing if it is 0. */
static inline void copy32_if(uint8_t *to, const uint8_t *from, uint32_t mask) {
    for (size_t i = 0; i < 32; i++) {
        to[i] ^= (uint8_t)((to[i] ^ from[i]) & mask);
    }
}

/* Copies a multiple of 32 bytes without the C library, whose memcpy would leave them in registers
 * that nothing here wipes. */
static inline void copy_secret(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i += 32) {
        copy_bytes(to + i, from + i, 32);
        __asm__ volatile("" : : : "memory");
    }
}

/* Says that bytes derived from a secret are public from here on. It does nothing. It has a file
 * to itself, so that a checker can link its own version to the very objects that ship. */
void twiddle_declassify(const void *memory, size_t size);

static inline uint32_t declassified(uint32_t value) {
    twiddle_declassify(&value, sizeof value);
    __asm__ volatile("" : "+m"(value)); /* or the copy in a register would be returned */
    return value;
}

#endif
