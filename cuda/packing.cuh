// Between a warp's polynomial and strings of D-bit fields in shared memory.
#pragma once

#include "tensor.cuh"

namespace twiddle {

enum class Domain { NORMAL, NTT };

// The polynomial whose fields start at the byte `offset`. Reads one word past their end.
template <unsigned D, Domain Layout, unsigned Chunks>
DEVICE Poly unpack(const Buffer<Chunks> &from, unsigned offset) {
    Poly p;
    UNROLLED for (unsigned i = 0; i < 4; i++) {
        const unsigned bit = 2 * D * (Layout == Domain::NTT ? 4 * lane() + i : normal_pair(i));
        const uint32_t *words = from.words + offset / 4 + bit / 32;
        const uint32_t both = __funnelshift_r(words[0], 32 % (2 * D) == 0 ? 0 : words[1], bit);
        p.c[0][i] = both & ((1U << D) - 1);
        p.c[1][i] = both >> D & ((1U << D) - 1);
    }
    return p;
}

template <unsigned D, unsigned Chunks>
DEVICE Poly decompressed(const Buffer<Chunks> &from, unsigned offset) {
    return mapped(unpack<D, Domain::NORMAL>(from, offset),
                  [](uint32_t y, unsigned, unsigned) { return decompress<D>(y); });
}

// SamplePolyCBD, in two's complement.
template <unsigned Eta, unsigned Chunks>
DEVICE Poly binomial(const Buffer<Chunks> &from, unsigned offset) {
    return mapped(unpack<2 * Eta, Domain::NORMAL>(from, offset),
                  [](uint32_t x, unsigned, unsigned) {
                      uint32_t sums = 0;
                      UNROLLED for (unsigned bit = 0; bit < Eta; bit++) {
                          sums += x >> bit & (1U | 1U << Eta);
                      }
                      return (sums & 3) - (sums >> Eta);
                  });
}

// Takes fields as the NTT domain lays them out, so each lane writes D bytes. No barrier follows.
template <unsigned D, unsigned Chunks>
DEVICE void pack(Buffer<Chunks> &to, unsigned offset, const Poly &fields) {
    uint32_t words[4] = {};
    UNROLLED for (unsigned i = 0; i < 4; i++) {
        const uint64_t both = uint64_t{fields.c[0][i] | fields.c[1][i] << D} << 2 * D * i % 32;
        words[2 * D * i / 32] |= static_cast<uint32_t>(both);
        words[2 * D * i / 32 + 1] |= static_cast<uint32_t>(both >> 32);
    }
    constexpr unsigned step = D % 4 == 0 ? 4 : 2 - D % 2;
    UNROLLED for (unsigned i = 0; i < D; i += step) {
        const unsigned place = offset / step + (D * lane() + i) / step;
        const uint32_t value = words[i / 4] >> 8 * (i % 4);
        if constexpr (step == 4) {
            to.words[place] = value;
        } else if constexpr (step == 2) {
            to.halves[place] = static_cast<uint16_t>(value);
        } else {
            to.bytes[place] = static_cast<uint8_t>(value);
        }
    }
}

// Takes a polynomial of the normal domain, below 2^16. No barrier follows.
template <unsigned D, unsigned Chunks>
DEVICE void pack_compressed(Buffer<Chunks> &to, unsigned offset, const Poly &p,
                            Buffer<WARP> &scratch) {
    const Poly fields = mapped(p, [](uint32_t x, unsigned, unsigned) { return compress<D>(x); });
    __syncwarp();
    UNROLLED for (unsigned i = 0; i < 4; i++) {
        scratch.words[normal_pair(i)] = pair(fields, i);
    }
    __syncwarp();
    pack<D>(to, offset, from_chunk(scratch.chunks[lane()]));
}

} // namespace twiddle
