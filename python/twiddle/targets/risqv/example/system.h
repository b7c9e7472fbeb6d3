/* The devices of `twiddle risqv run`. On your own system, replace this file and system.c. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdint.h>

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define SYSTEM_REGISTER(offset) (*(volatile uint32_t *)(0x10000000 + (offset)))
/* NOLINTEND(performance-no-int-to-ptr) */

#define SYSTEM_CONSOLE SYSTEM_REGISTER(0x00) /* write a byte to print it */
#define SYSTEM_EXIT SYSTEM_REGISTER(0x04)    /* write the exit status */
#define SYSTEM_TIMER \
    SYSTEM_REGISTER(0x08) /* lowers interrupt 7; unless 0, raises it so much later */
#define SYSTEM_RANDOM SYSTEM_REGISTER(0x0c) /* read a word of the host's randomness */
#define SYSTEM_IRQ SYSTEM_REGISTER(0x10)    /* write the level of every interrupt line */

void print(const char *text);
void print_number(uint32_t value);

static inline uint32_t cycles(void) {
    uint32_t count;
    __asm__ volatile("csrr %0, mcycle" : "=r"(count) : : "memory");
    return count;
}

#endif
