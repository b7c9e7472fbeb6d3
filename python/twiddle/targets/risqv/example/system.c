/* Printing, and the three functions that the library asks of a system. */
#include "system.h"

#include <stddef.h>
#include <twiddle/common.h>

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);

typedef uint32_t __attribute__((may_alias)) word;

/* Volatile, or the compiler would make each loop a call of the function that it is in. */
void *memcpy(void *to, const void *from, size_t size) {
    const size_t whole = (((uintptr_t)to | (uintptr_t)from) & 3) == 0 ? size / 4 : 0;
    for (size_t i = 0; i < whole; i++) {
        ((volatile word *)to)[i] = ((const word *)from)[i];
    }
    for (size_t i = 4 * whole; i < size; i++) {
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}

void *memset(void *to, int value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((volatile uint8_t *)to)[i] = (uint8_t)value;
    }
    return to;
}

int twiddle_randombytes(uint8_t *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out[i] = (uint8_t)SYSTEM_RANDOM;
    }
    return 0;
}

void print(const char *text) {
    for (; *text != 0; text++) {
        SYSTEM_CONSOLE = (uint8_t)*text;
    }
}

void print_number(uint32_t value) {
    uint32_t power = 1;
    while (value / power >= 10) {
        power *= 10;
    }
    for (; power != 0; power /= 10) {
        SYSTEM_CONSOLE = '0' + value / power % 10;
    }
}
