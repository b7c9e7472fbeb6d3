/* Clears the registers that a call need not preserve. The others hold the caller's values again. */
#include "backend.h"

    .section .text.twiddle_processor_wipe_registers, "ax", %progbits
    .p2align 2
    .globl BACKEND(processor_wipe_registers)
    .type BACKEND(processor_wipe_registers), %function
BACKEND(processor_wipe_registers):
    .irp register, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
    li \register, 0
    .endr
    ret
    .size BACKEND(processor_wipe_registers), . - BACKEND(processor_wipe_registers)
