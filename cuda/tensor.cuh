// The NTT as two matrix products on the Tensor Cores, after Zhou et al., "ConvKyber".
//
// The even and the odd coefficients are each a 16×8 matrix, of which lane 4g + t holds four
// entries. The first product takes rows 4t to 4t + 3 of column g, as mma's right operand. It gives
// columns 2t and 2t + 1 of rows g and g + 8, which is also what the second takes as its left
// operand, and gives. So nothing moves between the two.
#pragma once

#include "field.cuh"
#include "tables.cuh"
#include "warp.cuh"

namespace twiddle {

// A lane's four pairs of a polynomial. In the NTT domain they are pairs 4 · lane + i.
struct Poly {
    uint32_t c[2][4]; // the even coefficients, and the odd
};

// Which pairs they are in the normal domain.
DEVICE unsigned normal_pair(unsigned i) {
    return 32 * (lane() % 4) + 8 * i + lane() / 4;
}

DEVICE uint32_t pair(const Poly &p, unsigned i) {
    return p.c[0][i] | p.c[1][i] << 16;
}

DEVICE void set_pair(Poly &p, unsigned i, uint32_t both) {
    p.c[0][i] = both & 0xFFFF;
    p.c[1][i] = both >> 16;
}

DEVICE uint4 to_chunk(const Poly &p) {
    return {pair(p, 0), pair(p, 1), pair(p, 2), pair(p, 3)};
}

DEVICE Poly from_chunk(uint4 chunk) {
    Poly p;
    set_pair(p, 0, chunk.x);
    set_pair(p, 1, chunk.y);
    set_pair(p, 2, chunk.z);
    set_pair(p, 3, chunk.w);
    return p;
}

// Replaces each coefficient by action(coefficient, its parity, its pair's number in the lane).
template <class Action> DEVICE Poly mapped(Poly p, const Action &action) {
    UNROLLED for (unsigned i = 0; i < 8; i++) {
        p.c[i / 4][i % 4] = action(p.c[i / 4][i % 4], i / 4, i % 4);
    }
    return p;
}

DEVICE Poly reduced(const Poly &p) {
    return mapped(p, [](uint32_t x, unsigned, unsigned) { return reduce(x); });
}

DEVICE Poly canonical(const Poly &p) {
    return mapped(p, [](uint32_t x, unsigned, unsigned) { return multiply(x, ONE); });
}

DEVICE Poly operator+(const Poly &a, const Poly &b) {
    return mapped(a, [&](uint32_t x, unsigned parity, unsigned i) { return x + b.c[parity][i]; });
}

DEVICE uint32_t element(uint4 values, unsigned i) {
    return i == 0 ? values.x : i == 1 ? values.y : i == 2 ? values.z : values.w;
}

// Schoolbook takes coefficients below 2^16, and Karatsuba below 2^14. Small ones are from -7 to 7,
// in their low byte, and need no splitting.
enum class Split { SCHOOLBOOK, KARATSUBA, SMALL };

DEVICE uint32_t low_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
}

DEVICE uint32_t halves(uint32_t low, uint32_t high) {
    return __byte_perm(low, high, 0x5410);
}

struct Limbs {
    uint32_t of[3]; // four low limbs of seven bits, four high ones, and their sums
};

DEVICE Limbs limbs(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t low = low_bytes(a, b, c, d) & 0x7F7F7F7F;
    const uint32_t high = low_bytes(a >> 7, b >> 7, c >> 7, d >> 7);
    return {{low, high, low + high}};
}

template <Split How> DEVICE uint32_t combine(const uint32_t (&d)[3][4], unsigned i) {
    if constexpr (How == Split::KARATSUBA) {
        return d[0][i] + ((d[2][i] - d[0][i] - d[1][i]) << 7) + (d[1][i] << 14);
    } else if constexpr (How == Split::SMALL) {
        return d[0][i] + (d[1][i] << 7) + 16 * 7 * Q; // which makes it positive
    } else {
        return d[0][i] + (d[1][i] << 8);
    }
}

// factor · x, not reduced: below 16q times x's bound, or from small inputs, below 224q.
template <Split How> DEVICE Poly mix_rows(const RowFactor &factor, const Poly &x) {
    Poly result;
    UNROLLED for (unsigned parity = 0; parity < 2; parity++) {
        const auto &c = x.c[parity];
        uint32_t d[3][4] = {};
        if constexpr (How == Split::KARATSUBA) {
            const Limbs b = limbs(c[0], c[1], c[2], c[3]);
            UNROLLED for (unsigned i = 0; i < 3; i++) {
                mma_k16(d[i], factor.limbs[i][lane()], b.of[i]);
            }
        } else if constexpr (How == Split::SMALL) {
            const uint32_t b = low_bytes(c[0], c[1], c[2], c[3]);
            mma_k16_signed_b(d[0], factor.limbs[0][lane()], b);
            mma_k16_signed_b(d[1], factor.limbs[1][lane()], b);
        } else {
            const uint2 b = {halves(c[0], c[1]), halves(c[2], c[3])};
            mma_k32(d[0], factor.low[lane()], b);
            mma_k32(d[1], factor.high[lane()], b);
        }
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            result.c[parity][i] = combine<How>(d, i);
        }
    }
    return result;
}

// x · factor, not reduced.
template <Split How> DEVICE Poly mix_columns(const ColumnFactor &factor, const Poly &x) {
    Poly result;
    UNROLLED for (unsigned parity = 0; parity < 2; parity++) {
        uint32_t d[3][4] = {};
        if constexpr (How == Split::KARATSUBA) {
            const Limbs upper = limbs(x.c[0][0], x.c[0][1], x.c[1][0], x.c[1][1]);
            const Limbs lower = limbs(x.c[0][2], x.c[0][3], x.c[1][2], x.c[1][3]);
            UNROLLED for (unsigned i = 0; i < 3; i++) {
                mma_k16(d[i], {upper.of[i], lower.of[i]}, factor.limbs[parity][i][lane()]);
            }
        } else {
            const auto &c = x.c[parity];
            const uint2 a = {halves(c[0], c[1]), halves(c[2], c[3])};
            mma_k16(d[0], a, factor.low[lane()]);
            mma_k16(d[1], a, factor.high[lane()]);
        }
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            result.c[parity][i] = combine<How>(d, i);
        }
    }
    return result;
}

// The last product of either scheme. Gives coefficients below 2q, as their domain lays them out.
template <bool Inverse, Split How> DEVICE Poly last_phase(const Direction &tables, const Poly &x) {
    const Poly y = reduced(mix_columns<How>(tables.columns, x));
    if constexpr (Inverse) {
        return mapped(y, [&](uint32_t, unsigned parity, unsigned i) {
            return y.c[parity][i / 2 + i % 2 * 2];
        });
    } else {
        // A lane has two runs of two pairs. It trades one, to have a single run for a 128-bit
        // store.
        Poly result;
        const bool second = (lane() & 2) != 0;
        UNROLLED for (unsigned i = 0; i < 2; i++) {
            const uint32_t upper = pair(y, i), lower = pair(y, i + 2);
            const uint32_t traded = __shfl_xor_sync(ALL_LANES, second ? upper : lower, 2);
            set_pair(result, i, second ? traded : upper);
            set_pair(result, i + 2, second ? lower : traded);
        }
        return result;
    }
}

// The 3-phase scheme. Small inputs skip the reduction before the twiddles.
template <bool Inverse, Split First, Split Last = Split::SCHOOLBOOK>
DEVICE Poly three_phase(const Tables &all, const Poly &x) {
    const Direction &tables = all.directions[Inverse];
    const uint4 twiddles = tables.twiddles[lane()];
    const auto twiddled = [&](uint32_t value, unsigned, unsigned i) {
        return multiply(First == Split::SMALL ? value : reduce(value), element(twiddles, i));
    };
    return last_phase<Inverse, Last>(tables, mapped(mix_rows<First>(tables.rows, x), twiddled));
}

} // namespace twiddle
