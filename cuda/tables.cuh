// The constant matrices, already cut into limbs and dealt out to the lanes of a warp.
#pragma once

#include <memory>

#include "platform.cuh"

namespace twiddle {

// A 16×16 matrix as mma's left operand. For schoolbook, each entry c stands beside 256c mod q, to
// meet both bytes of a coefficient in one product; `low` and `high` are the bytes of those. `limbs`
// are the low seven bits of c, the rest, and their sum.
struct RowFactor {
    uint4 low[32], high[32];
    uint2 limbs[3][32];
};

// An 8×8 matrix as the right operand. With `limbs` the even and the odd coefficients share a
// product, and each has a sparse matrix that picks its own.
struct ColumnFactor {
    uint32_t low[32], high[32], limbs[2][3][32];
};

struct Direction {
    RowFactor rows;
    uint4 twiddles[32];
    ColumnFactor columns;
    RowFactor merged[8];   // the 2-phase scheme's: `rows` times each column of twiddles
    RowFactor whole[8][8]; // the scanning method's
    uint32_t butterflies[128];
};

struct Tables {
    Direction directions[2]; // the NTT, and its inverse
    uint4 gammas[32];
};

std::unique_ptr<Tables> make_tables();

} // namespace twiddle
