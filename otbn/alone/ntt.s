/* Runs `ntt` once, on the 256 coefficients of 16 bits at `poly`. Link it with any file that has one. */

.section .text.start
start:
    la      x10, poly
    jal     x1, ntt
    ecall

.data
.balign 32
.globl poly
poly:
    .zero   512
    .zero   32  /* the thesis' Algorithms 4 and 5 read one row too many */
