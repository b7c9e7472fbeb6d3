/* What main.c needs from a board. Its start-up code clears variables and calls `run`. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

/* Does not return. */
void run(void);

/* Starts an interrupt that counts in `board_ticks`, and overwrites the stack below it. */
void board_start_timer(void);
extern volatile uint32_t board_ticks;

/* A request to the debugger or emulator, by the semihosting convention. */
intptr_t board_semihost(uintptr_t request, const void *argument);

/* From the linker script. */
extern uint32_t bss_start[], bss_end[];

/* For the handler: anything that was left below the stack pointer is lost. */
static inline void scribble(void) {
    volatile uint32_t junk[16];
    for (uint32_t i = 0; i < 16; i++) {
        junk[i] = 0xdeadbeef;
    }
    (void)junk;
}

#endif
