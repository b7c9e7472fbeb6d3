/* ARM's MPS2 board with the AN385 image: vectors, SysTick and semihosting. */
#include "board.h"

typedef struct {
    uint32_t control, reload, current;
} system_timer;

extern volatile system_timer systick;
extern uint32_t stack_top[];

volatile uint32_t board_ticks;

static void on_tick(void) {
    scribble();
    board_ticks++;
}

static void on_fault(void) {
    board_semihost(0x18, 0); /* exit, with a failure */
}

__attribute__((section(".start"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[15])(void);
} vectors = {stack_top, {run, on_fault, on_fault, [14] = on_tick}};

void board_start_timer(void) {
    systick.reload = 12;
    systick.current = 0;
    systick.control = 7; /* on, with its interrupt, on the processor's clock */
}

intptr_t board_semihost(uintptr_t request, const void *argument) {
    register uintptr_t r0 __asm__("r0") = request;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return (intptr_t)r0;
}
