// Keccak-f[1600] in one thread's registers, with each lane as two halves.
#pragma once

#include "platform.cuh"

namespace twiddle {

#include "keccak_table.h"

using Keccak = uint2[25];

DEVICE uint2 xor3(uint2 a, uint2 b, uint2 c) {
    return {xor3(a.x, b.x, c.x), xor3(a.y, b.y, c.y)};
}

DEVICE uint2 rotate_left(uint2 value, unsigned bits) {
    const uint2 v = bits < 32 ? value : uint2{value.y, value.x};
    return bits % 32 == 0 ? v
                          : uint2{__funnelshift_l(v.y, v.x, bits), __funnelshift_l(v.x, v.y, bits)};
}

// A round is 58 shifts and 122 instructions of three-input logic. All 24 are unrolled, so that pi
// costs nothing and every constant is an immediate; a kernel should call this from one place.
DEVICE void permute(Keccak &a) {
    UNROLLED for (unsigned round = 0; round < 24; round++) {
        uint2 parity[5], b[25];
        UNROLLED for (unsigned x = 0; x < 5; x++) {
            parity[x] = xor3(xor3(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
        }
        UNROLLED for (unsigned x = 0; x < 5; x++) {
            const uint2 before = parity[(x + 4) % 5], after = rotate_left(parity[(x + 1) % 5], 1);
            UNROLLED for (unsigned y = 0; y < 5; y++) {
                const uint2 mixed = xor3(a[x + 5 * y], before, after);
                b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate_left(mixed, rotation(x + 5 * y));
            }
        }
        UNROLLED for (unsigned y = 0; y < 25; y += 5) {
            UNROLLED for (unsigned x = 0; x < 5; x++) {
                const uint2 own = b[y + x], next = b[y + (x + 1) % 5], last = b[y + (x + 2) % 5];
                a[y + x] = {own.x ^ (~next.x & last.x), own.y ^ (~next.y & last.y)};
            }
        }
        a[0].x ^= static_cast<uint32_t>(round_constant(round));
        a[0].y ^= static_cast<uint32_t>(round_constant(round) >> 32);
    }
}

constexpr uint32_t LAST_PAD_BIT = 1U << 31;

} // namespace twiddle
