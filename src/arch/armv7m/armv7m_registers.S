/* Clears the registers that a call need not preserve. The others hold the caller's values again. */
#include "backend.h"

    .syntax unified
    .thumb
    .section .text.twiddle_processor_wipe_registers, "ax", %progbits
    .p2align 2
    .globl BACKEND(processor_wipe_registers)
    .type BACKEND(processor_wipe_registers), %function
BACKEND(processor_wipe_registers):
    .irp register, r0, r1, r2, r3, r12
    mov \register, #0
    .endr
    bx lr
    .size BACKEND(processor_wipe_registers), . - BACKEND(processor_wipe_registers)
