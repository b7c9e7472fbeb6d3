/* The baseline of Urquhart's thesis (Section 3.3): the textbook loops, one coefficient at a time,
 * on stock OTBN. There is no 16-bit load and no narrow multiplier, so each coefficient is cut out of
 * its word, and each operand of a product goes through memory to a wide register.
 *
 * The polynomial is at x10. Its coefficients are signed, and below q in magnitude. `ntt` gives
 * magnitudes below 8q. `intt` gives them below q, times 2^16. Link with zetas.s.
 *
 * The "kind" comments sort the instructions into the columns of the thesis' Table 3.1.
 */

.equ Q, 3329
.equ QINV, -3327     /* 1 / q mod 2^16 */
.equ BARRETT, 20159  /* 2^26 / q */
.equ SCALE, 1441     /* 2^32 / 128 mod q */

/* \to = the 16 bits of element \index of the array at \base. Leaves in \address that of their word,
 * and in \other the rest of the word. */
.macro load_element to, base, index, address, other
    # kind: load
    srli    \address, \index, 1
    slli    \address, \address, 2
    add     \address, \address, \base
    lw      \other, 0(\address)
    andi    x2, \index, 1
    xori    x3, x2, 1
    slli    x2, x2, 4
    slli    x3, x3, 4
    sll     \to, \other, x3
    srli    \to, \to, 16
    sll     x3, \to, x2
    xor     \other, \other, x3
    # kind: other
.endm

.macro store_element from, index, address, other
    # kind: store
    andi    x2, \index, 1
    slli    x2, x2, 4
    slli    x3, \from, 16
    srli    x3, x3, 16
    sll     x3, x3, x2
    xor     x3, x3, \other
    sw      x3, 0(\address)
    # kind: other
.endm

/* Extends the sign of the low 16 bits of \w to 64. */
.macro extend w
    # kind: sign extension
    bn.and  \w, \w, w20
    bn.rshi w5, w31, \w >> 15
    bn.mulqacc.wo.z w5, w5.0, w21.0, 0
    bn.xor  \w, \w, w5
    # kind: other
.endm

/* w\number = \from, with its sign. */
.macro to_wide number, from
    # kind: register transfer
    sw      \from, 0(x11)
    addi    x2, x0, \number
    bn.lid  x2, 0(x11)
    extend  w\number
.endm

.macro from_w0 to
    # kind: register transfer
    bn.sid  x0, 32(x11)
    lw      \to, 32(x11)
    # kind: other
.endm

/* \to = \a · \b / 2^16 mod q. */
.macro fqmul to, a, b
    to_wide 0, \a
    to_wide 1, \b
    bn.mulqacc.wo.z w0, w0.0, w1.0, 0
    bn.mulqacc.wo.z w1, w0.0, w22.0, 0
    extend  w1
    bn.mulqacc.wo.z w1, w1.0, w22.1, 0
    bn.sub  w0, w0, w1
    bn.rshi w0, w31, w0 >> 16
    from_w0 \to
.endm

.macro barrett_reduce x
    to_wide 0, \x
    bn.mulqacc.wo.z w0, w0.0, w22.2, 0
    from_w0 x4
    lui     x2, 1 << 25 >> 12
    add     x4, x4, x2
    srai    x4, x4, 26
    to_wide 0, x4
    bn.mulqacc.wo.z w0, w0.0, w22.1, 0
    from_w0 x4
    sub     \x, \x, x4
.endm

/* x12 is the distance, x13 the groups, x14 the twiddle's index, and x15 and x16 the coefficients'. */
.macro for_each_butterfly zeta_step
    loopi   7, (3f - .) / 4 - 1
    li      x15, 0
    loop    x13, (2f - .) / 4 - 1
    load_element x20, x17, x14, x21, x22
    addi    x14, x14, \zeta_step
    loop    x12, (1f - .) / 4 - 1
    add     x16, x15, x12
    load_element x23, x10, x15, x24, x25
    load_element x26, x10, x16, x27, x28
.endm

.macro next_butterfly distance_step, groups_step
    store_element x23, x15, x24, x25
    store_element x26, x16, x27, x28
    addi    x15, x15, 1
1:  add     x15, x15, x12
2:  \distance_step x12, x12, 1
    \groups_step x13, x13, 1
3:
.endm

.text
# kind: other

set_up:
    bn.xor  w31, w31, w31
    la      x2, constants
    li      x3, 20
    bn.lid  x3++, 0(x2)
    bn.lid  x3++, 32(x2)
    bn.lid  x3++, 64(x2)
    la      x11, transfer
    la      x17, zetas
    ret

.globl ntt
ntt:
    jal     x1, set_up
    li      x12, 128
    li      x13, 1
    li      x14, 1
    for_each_butterfly 1
      fqmul   x4, x20, x26
      sub     x26, x23, x4
      add     x23, x23, x4
    next_butterfly srli, slli
    ret

.globl intt
intt:
    jal     x1, set_up
    li      x12, 2
    li      x13, 64
    li      x14, 127
    for_each_butterfly -1
      sub     x5, x26, x23
      add     x23, x23, x26
      barrett_reduce x23
      fqmul   x26, x20, x5
    next_butterfly slli, srli

    li      x15, 0
    li      x20, SCALE
    loopi   256, (1f - .) / 4 - 1
      load_element x23, x10, x15, x24, x25
      fqmul   x23, x20, x23
      store_element x23, x15, x24, x25
      addi    x15, x15, 1
1:  ret

.data
.balign 32
constants:
    .dword  0xffff, 0, 0, 0               /* w20 */
    .dword  0xffffffffffff0000, 0, 0, 0   /* w21 */
    .dword  QINV, Q, BARRETT, 0           /* w22 */
transfer:
    .zero   64
