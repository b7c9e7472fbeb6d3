/* The instructions that the RISQ-V core adds to RV32IMC, for stock GCC and Clang: as functions and
 * macros in C, and under their own names in a .S file. Build with -march=rv32imc -mabi=ilp32.
 * The instruction reference says what each does, and which unit it needs.
 *
 * A word holds two 16-bit lanes. Arguments of the upper-case macros that name a register, a layer,
 * a width or a position must be constants. */
#ifndef TWIDDLE_RISQV_H
#define TWIDDLE_RISQV_H

/* As the parameter Opcode of the core. */
#ifndef TWIDDLE_RISQV_OPCODE
#define TWIDDLE_RISQV_OPCODE 0x77
#endif

/* The CSRs that hold the arithmetic unit's state. */
#define TWIDDLE_PQ_CSR_CONFIG 0x800
#define TWIDDLE_PQ_CSR_OMEGA 0x801
#define TWIDDLE_PQ_CSR_GAMMA 0x802

/* funct3 for fields of 1, 4, 5, 10, 11 or 12 bits, from a table of nibbles. Others give 7. */
#define TWIDDLE_PQ_WIDTH(bits) ((0x7775437777217707 >> (4 * ((bits) & 15))) & 7)

/* What constant operands may be. Others would spill into another field, or another instruction. */
#define TWIDDLE_PQ_IS_WIDTH(bits) (((bits) & ~15) == 0 && TWIDDLE_PQ_WIDTH(bits) != 7)
#define TWIDDLE_PQ_IS_ETA(eta) (((eta) & ~1) == 2)
#define TWIDDLE_PQ_IS_POSITION(position) (((position) & ~30) == 0)
#define TWIDDLE_PQ_IS_SIGNED_POSITION(position) ((((position) + 32) & ~62) == 0)

#ifdef __ASSEMBLER__
/* clang-format off */

.macro pq_define name, funct7, funct3
    .macro \name rd=x0, rs1=x0, rs2=x0
        .insn r TWIDDLE_RISQV_OPCODE, \funct3, \funct7, \rd, \rs1, \rs2
    .endm
.endm

pq_define pq.set_kyber, 0, 0
pq_define pq.set_newhope512, 0, 1
pq_define pq.set_newhope1024, 0, 2
pq_define pq.set_fwd_ntt, 0, 3
pq_define pq.set_inv_ntt, 0, 4
pq_define pq.set_first_rounds, 0, 5
pq_define pq.set_last_round, 0, 6
pq_define pq.ntt_multiple_bf, 1, 0
pq_define pq.ntt_single_bf, 1, 1
pq_define pq.update_omega, 1, 3
pq_define pq.mul_gamma1, 1, 4
pq_define pq.mul_gamma2, 1, 5
pq_define pq.update_gamma, 1, 6
pq_define pq.mod_mul, 2, 0
pq_define pq.mod_add, 2, 1
pq_define pq.mod_sub, 2, 2
pq_define pq.bf_dit, 2, 3
pq_define pq.bf_dif, 2, 4
pq_define pq.mul_cross, 2, 5
pq_define pq.br256, 3, 0
pq_define pq.br512, 3, 1
pq_define pq.br1024, 3, 2
pq_define pq.bs_k2, 5, 0
pq_define pq.bs_k3, 5, 1
pq_define pq.bs_k4, 5, 2
pq_define pq.bs_k5, 5, 3
pq_define pq.bs_k8, 5, 4
pq_define pq.mac, 6, 0

.macro pq_require condition:vararg
    .ifeq \condition
        .error "a layer, round, eta, width or position is out of range"
    .endif
.endm

/* These take numbers where the format has registers: a layer, a round, or n for the register fn. */
.macro pq.update_m layer
    pq_require ((\layer) & ~15) == 0
    .4byte TWIDDLE_RISQV_OPCODE | (2 << 12) | ((\layer) << 15) | (1 << 25)
.endm

.macro keccak.f1600 round, clear=0
    pq_require (\round) >= 0 && (\round) < 24 && ((\clear) & ~1) == 0
    .4byte TWIDDLE_RISQV_OPCODE | ((\round) << 15) | ((\clear) << 20) | (4 << 25)
.endm

.macro pq.flw n, address
    .insn i 0x07, 2, x\n, \address
.endm

.macro pq.fsw n, address
    .insn s 0x27, 2, x\n, \address
.endm

.macro pq.cbd rd, rs1, rs2, eta, position
    pq_require TWIDDLE_PQ_IS_ETA(\eta) && TWIDDLE_PQ_IS_POSITION(\position)
    .insn r TWIDDLE_RISQV_OPCODE, (\eta) - 2, 0x20 + (\position) / 2, \rd, \rs1, \rs2
.endm

.macro pq.rej rd, rs1, rs2, position
    pq_require TWIDDLE_PQ_IS_POSITION(\position)
    .insn r TWIDDLE_RISQV_OPCODE, 0, 0x30 + (\position) / 2, \rd, \rs1, \rs2
.endm

.macro pq.unpack rd, rs1, rs2, width, position
    pq_require TWIDDLE_PQ_IS_WIDTH(\width) && TWIDDLE_PQ_IS_POSITION(\position)
    .insn r TWIDDLE_RISQV_OPCODE, 0 + TWIDDLE_PQ_WIDTH(\width), 0x40 + (\position) / 2, \rd, \rs1, \rs2
.endm

.macro pq.pack rd, rs1, rs2, width, position
    pq_require TWIDDLE_PQ_IS_WIDTH(\width) && TWIDDLE_PQ_IS_SIGNED_POSITION(\position)
    .insn r TWIDDLE_RISQV_OPCODE, 0 + TWIDDLE_PQ_WIDTH(\width), 0x60 + (((\position) / 2) & 31), \rd, \rs1, \rs2
.endm

/* clang-format on */
#else

#include <stdint.h>

#define TWIDDLE_PQ_TEXT_(value) #value
#define TWIDDLE_PQ_TEXT(value) TWIDDLE_PQ_TEXT_(value)
#define TWIDDLE_PQ_INSN(fields) ".insn r " TWIDDLE_PQ_TEXT(TWIDDLE_RISQV_OPCODE) ", " fields
/* Does not compile unless the condition holds. */
#define TWIDDLE_PQ_CHECKED(value, in_range) ((value) + (int)sizeof(char[(in_range) ? 1 : -1]) - 1)
#define TWIDDLE_PQ_INLINE __attribute__((always_inline)) static inline

/* Whatever uses the unit's state is volatile, so the compiler keeps it in the order written. */
#define TWIDDLE_PQ_PLAIN(name, funct7, funct3)                                  \
    TWIDDLE_PQ_INLINE void twiddle_pq_##name(void) {                            \
        __asm__ volatile(TWIDDLE_PQ_INSN(#funct3 ", " #funct7 ", x0, x0, x0")); \
    }

#define TWIDDLE_PQ_BINARY(name, funct7, funct3)                               \
    TWIDDLE_PQ_INLINE uint32_t twiddle_pq_##name(uint32_t a, uint32_t b) {    \
        uint32_t result;                                                      \
        __asm__ volatile(TWIDDLE_PQ_INSN(#funct3 ", " #funct7 ", %0, %1, %2") \
                         : "=r"(result)                                       \
                         : "r"(a), "r"(b));                                   \
        return result;                                                        \
    }

#define TWIDDLE_PQ_BUTTERFLY(name, funct3)                                                 \
    TWIDDLE_PQ_INLINE void twiddle_pq_##name(uint32_t *a, uint32_t *b, uint32_t twiddle) { \
        __asm__ volatile(TWIDDLE_PQ_INSN(#funct3 ", 2, %2, %0, %1")                        \
                         : "+r"(*a), "+r"(*b)                                              \
                         : "r"(twiddle));                                                  \
    }

#define TWIDDLE_PQ_REVERSED(name, funct3)                                                  \
    TWIDDLE_PQ_INLINE void twiddle_pq_##name(void *base, uint32_t index, uint32_t value) { \
        __asm__ volatile(TWIDDLE_PQ_INSN(#funct3 ", 3, %0, %1, %2")                        \
                         :                                                                 \
                         : "r"(value), "r"(base), "r"(index)                               \
                         : "memory");                                                      \
    }

/* void twiddle_pq_NAME(void) */
TWIDDLE_PQ_PLAIN(set_kyber, 0, 0)
TWIDDLE_PQ_PLAIN(set_newhope512, 0, 1)
TWIDDLE_PQ_PLAIN(set_newhope1024, 0, 2)
TWIDDLE_PQ_PLAIN(set_fwd_ntt, 0, 3)
TWIDDLE_PQ_PLAIN(set_inv_ntt, 0, 4)
TWIDDLE_PQ_PLAIN(set_first_rounds, 0, 5)
TWIDDLE_PQ_PLAIN(set_last_round, 0, 6)
TWIDDLE_PQ_PLAIN(ntt_multiple_bf, 1, 0)
TWIDDLE_PQ_PLAIN(ntt_single_bf, 1, 1)
TWIDDLE_PQ_PLAIN(update_omega, 1, 3)
TWIDDLE_PQ_PLAIN(mul_gamma1, 1, 4)
TWIDDLE_PQ_PLAIN(mul_gamma2, 1, 5)
TWIDDLE_PQ_PLAIN(update_gamma, 1, 6)

/* uint32_t twiddle_pq_NAME(a, b) */
TWIDDLE_PQ_BINARY(mod_mul, 2, 0)
TWIDDLE_PQ_BINARY(mod_add, 2, 1)
TWIDDLE_PQ_BINARY(mod_sub, 2, 2)
TWIDDLE_PQ_BINARY(bs_k2, 5, 0)
TWIDDLE_PQ_BINARY(bs_k3, 5, 1)
TWIDDLE_PQ_BINARY(bs_k4, 5, 2)
TWIDDLE_PQ_BINARY(bs_k5, 5, 3)
TWIDDLE_PQ_BINARY(bs_k8, 5, 4)

/* void twiddle_pq_NAME(&a, &b, twiddle) */
TWIDDLE_PQ_BUTTERFLY(bf_dit, 3)
TWIDDLE_PQ_BUTTERFLY(bf_dif, 4)

/* void twiddle_pq_NAME(base, index, value) */
TWIDDLE_PQ_REVERSED(br256, 0)
TWIDDLE_PQ_REVERSED(br512, 1)
TWIDDLE_PQ_REVERSED(br1024, 2)

TWIDDLE_PQ_INLINE uint32_t twiddle_pq_mac(uint32_t sum, uint32_t a, uint32_t b) {
    __asm__(TWIDDLE_PQ_INSN("0, 6, %0, %1, %2") : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

#define TWIDDLE_PQ_UPDATE_M(layer)                        \
    __asm__ volatile(TWIDDLE_PQ_INSN("2, 1, x0, x%0, x0") \
                     :                                    \
                     : "n"(TWIDDLE_PQ_CHECKED(layer, ((layer) & ~15) == 0)))

/* Between the register fn and a word of memory, such as words[i]. */
#define TWIDDLE_PQ_FLW(n, word) __asm__ volatile(".insn i 0x07, 2, x%0, %1" : : "n"(n), "m"(word))
#define TWIDDLE_PQ_FSW(n, word) __asm__ volatile(".insn s 0x27, 2, x%1, %0" : "=m"(word) : "n"(n))

/* Keccak-f[1600] on 50 words, each lane's low one first. Part of the state lies in registers that
 * the compiler owns, so C gets whole permutations; single rounds are for assembly. */
static inline void twiddle_pq_keccak_f1600(uint32_t state[50]) {
    /* clang-format off */
#define TWIDDLE_PQ_MOVE_STATE(second_bank, first_bank)                                             \
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" \
    second_bank ", 2, x\\n, 4*\\n(%0)\n.endr\n"                                                    \
    ".irp n, 5,6,7\n" first_bank " x\\n, 108+4*\\n(%0)\n.endr\n" first_bank " x9, 140(%0)\n"       \
    ".irp n, 18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" first_bank " x\\n, 72+4*\\n(%0)\n.endr\n"
    __asm__ volatile(
        TWIDDLE_PQ_MOVE_STATE(".insn i 0x07", "lw")
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23\n"
        TWIDDLE_PQ_INSN("0, 4, x0, x\\n, x0\n.endr\n")
        TWIDDLE_PQ_MOVE_STATE(".insn s 0x27", "sw")
        TWIDDLE_PQ_INSN("0, 4, x0, x0, x1")
        : : "r"(state)
        : "memory", "x5", "x6", "x7", "x9", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25",
          "x26", "x27", "x28", "x29", "x30", "x31");
    /* clang-format on */
}

/* Ours: the sum, plus the high lane of `a` times the exchanged lanes of `b`. */
TWIDDLE_PQ_INLINE uint32_t twiddle_pq_mul_cross(uint32_t sum, uint32_t a, uint32_t b) {
    __asm__ volatile(TWIDDLE_PQ_INSN("5, 2, %1, %0, %2") : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

/* The fields start at an even `position` below 32 in the bits of `low`, then `high`. */
#define TWIDDLE_PQ_FIELDS_(constraint, target, funct3, funct7, a, b, ...) \
    __asm__ volatile(TWIDDLE_PQ_INSN("%3, %4, %0, %1, %2")                \
                     : constraint(target)                                 \
                     : "r"(a), "r"(b), "n"(funct3), "n"(funct7)           \
                     : __VA_ARGS__)

#define TWIDDLE_PQ_AT_(position) \
    TWIDDLE_PQ_CHECKED((position) / 2, TWIDDLE_PQ_IS_POSITION(position))
#define TWIDDLE_PQ_OF_(width) \
    TWIDDLE_PQ_CHECKED(TWIDDLE_PQ_WIDTH(width), TWIDDLE_PQ_IS_WIDTH(width))

#define TWIDDLE_PQ_CBD(lanes, low, high, eta, position)                                    \
    TWIDDLE_PQ_FIELDS_("+r", lanes, TWIDDLE_PQ_CHECKED((eta) - 2, TWIDDLE_PQ_IS_ETA(eta)), \
                       0x20 + TWIDDLE_PQ_AT_(position), low, high, )
#define TWIDDLE_PQ_REJ(pointer, low, high, position) \
    TWIDDLE_PQ_FIELDS_("+r", pointer, 0, 0x30 + TWIDDLE_PQ_AT_(position), low, high, "memory")
#define TWIDDLE_PQ_UNPACK(lanes, low, high, width, position)                                     \
    TWIDDLE_PQ_FIELDS_("=r", lanes, TWIDDLE_PQ_OF_(width), 0x40 + TWIDDLE_PQ_AT_(position), low, \
                       high, )

/* Adds the fields to `bits` at an even position from -32 to 30. */
#define TWIDDLE_PQ_PACK(bits, lanes, width, position)                               \
    TWIDDLE_PQ_FIELDS_("=r", bits, TWIDDLE_PQ_OF_(width),                           \
                       TWIDDLE_PQ_CHECKED(0x60 + (((position) / 2) & 31),           \
                                          TWIDDLE_PQ_IS_SIGNED_POSITION(position)), \
                       bits, lanes, )

#endif
#endif
