/* Clears the registers that a call need not preserve, in both banks. */
#include "backend.h"
#include "twiddle/risqv.h"

    .section .text.twiddle_processor_wipe_registers, "ax", %progbits
    .p2align 2
    .globl BACKEND(processor_wipe_registers)
    .type BACKEND(processor_wipe_registers), %function
BACKEND(processor_wipe_registers):
    addi sp, sp, -16
    sw zero, (sp)
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    pq.flw \n, 0(sp)
    .endr
    addi sp, sp, 16
    .irp register, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
    li \register, 0
    .endr
    ret
    .size BACKEND(processor_wipe_registers), . - BACKEND(processor_wipe_registers)
