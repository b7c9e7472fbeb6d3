/* Clang's names for memcpy and memset on ARM. */
    .syntax unified
    .thumb

.macro entry name
    .globl \name
    .type \name, %function
\name:
.endm

    .section .text.aeabi_memcpy, "ax", %progbits
entry __aeabi_memcpy
entry __aeabi_memcpy4
entry __aeabi_memcpy8
    b memcpy

    .section .text.aeabi_memclr, "ax", %progbits
entry __aeabi_memclr
entry __aeabi_memclr4
entry __aeabi_memclr8
    mov r2, r1
    movs r1, #0
    b memset
