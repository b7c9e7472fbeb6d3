/* FIPS 203's SampleNTT, sixteen candidates at a time. The matrix is public, so this may branch. */

.equ Q, 3329
.equ ENTRY, 8  /* bytes of code for each shift in `funnel` */

/* x6 is ENTRY times the coefficients that the current row still lacks. */
.globl SAMPLE_START
.equ SAMPLE_START, 16 * ENTRY

.macro candidates high, low, shift
    bn.unpk w8, \high, \low, \shift
    jal     x13, sample_candidates
    beq     x5, x7, .Lfull
.endm

.text

/* Takes the 168 bytes at x16, and writes rows from x5 on, up to x7. The row at x5 holds, at its top,
 * the coefficients that are left over. Keeps x7, x9 and x16. */
.globl sample_block
sample_block:
    la      x2, constants
    li      x3, 11
.irp row, 0, 32, 64, 96, 128
    bn.lid  x3++, \row(x2)
.endr
    li      x3, 1
.irp row, 0, 32, 64, 96, 128, 160
    bn.lid  x3++, \row(x16)
.endr
    la      x10, funnel
    addi    x11, x0, SAMPLE_START
    beq     x6, x11, 1f
    bn.lid  x3, 0(x5)  /* w7 */

1:  candidates w2, w1, 0
    candidates w2, w1, 192
    candidates w3, w2, 128
    candidates w4, w3, 64
    candidates w5, w4, 0
    candidates w5, w4, 192
    candidates w6, w5, 128
    bn.sid  x3, 0(x5)
.Lfull:
    ret

/* Adds to w7 those of the sixteen in w8 that are below q, and stores the row if that fills it.
 * The call stack is full here, so this links in x13, and `funnel` in x12. */
sample_candidates:
    bn.and  w9, w8, w11
    bn.xor  w8, w8, w9
    bn.shv.8S w9, w9 << 4
    bn.or   w8, w8, w9
    bn.add  w8, w8, w12  /* a lane's top bit now means that it is rejected */

    bn.and  w9, w14, w8 >> 8
    bn.add  w9, w9, w9 >> 128
    bn.add  w9, w9, w9 >> 64
    bn.mulqacc.wo.z w9, w9.0, w15.0, 0
    bn.wsrw MOD, w9
    csrrs   x2, MOD1, x0
    srli    x4, x2, 23  /* how many are */

    /* Each pass moves the lanes above the lowest rejected one down over it. */
    beq     x4, x0, 1f
    loop    x4, 6
      bn.and  w9, w8, w13
      bn.subi w10, w9, 1
      bn.xor  w10, w10, w9
      bn.xor  w9, w8, w8 >> 16
      bn.and  w9, w9, w10 >> 16
      bn.xor  w8, w9, w8 >> 16
1:  bn.sub  w8, w8, w12

    srli    x2, x2, 20
    sub     x4, x11, x2  /* ENTRY times those that are accepted */
    add     x8, x10, x6
    sub     x2, x4, x6
    sub     x6, x6, x4
    srai    x2, x2, 31
    bne     x2, x0, 2f
    jalr    x12, x8, 0
    bn.sid  x0, 0(x5++)
    add     x6, x6, x11
2:  add     x8, x10, x4
    jalr    x12, x8, 0
    bn.mov  w7, w0
    jalr    x0, x13, 0

/* Entry n gives in w0 what w7 becomes when n lanes of w8 are shifted in at its top. */
funnel:
.set lanes, 0
.rept 16
    bn.rshi w0, w8, w7 >> 16 * lanes
    jalr    x0, x12, 0
    .set lanes, lanes + 1
.endr
    bn.mov  w0, w8
    jalr    x0, x12, 0

.data
.balign 32
constants:
    .fill   8, 4, 0xfff000     /* w11 */
    .fill   16, 2, 0x8000 - Q  /* w12 */
    .fill   16, 2, 0x8000      /* w13 */
    .fill   16, 2, 0x80        /* w14 */
    .fill   16, 2, 1           /* w15 */
