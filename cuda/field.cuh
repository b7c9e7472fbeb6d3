// Arithmetic mod q in unsigned 32 bits, with no branch or division.
#pragma once

#include "platform.cuh"

namespace twiddle {

constexpr uint32_t Q = 3329;

// The form of a constant that `multiply` takes: c / q to 32 binary places, rounded up.
constexpr uint32_t fraction(uint32_t c) {
    return static_cast<uint32_t>(((uint64_t{c} << 32) + Q - 1) / Q);
}

constexpr uint32_t ONE = fraction(1);

// x mod q, below 2q, for any x.
DEVICE uint32_t reduce(uint32_t x) {
    return x - __umulhi(x, ONE - 1) * Q;
}

// x · c mod q, below q. x must be below 2^32 / q, which is 387q.
DEVICE uint32_t multiply(uint32_t x, uint32_t fraction_of_c) {
    return __umulhi(x * fraction_of_c, Q);
}

// Compress_D of any x below 2^16.
template <unsigned D> DEVICE uint32_t compress(uint32_t x) {
    constexpr auto reciprocal = static_cast<uint32_t>((uint64_t{1} << 40) / Q + 1);
    return __umulhi((x << D) + Q / 2, reciprocal) >> 8 & ((1U << D) - 1);
}

template <unsigned D> DEVICE uint32_t decompress(uint32_t y) {
    return (y * Q + (1U << (D - 1))) >> D;
}

} // namespace twiddle
