// FIPS 203's Table 2, and the sizes that follow. Round-3 Kyber has the same.
#pragma once

#include "kernels.cuh"

namespace twiddle {

struct Parameters {
    explicit constexpr Parameters(unsigned rank)
        : k(rank), eta(rank == 2 ? 3 : 2), du(rank == 4 ? 11 : 10), dv(rank == 4 ? 5 : 4) {
    }

    unsigned k, eta, du, dv; // eta is the first; the second is always 2
    unsigned vector_bytes = ENCODED_BYTES * k;
    unsigned ek_bytes = vector_bytes + SYM_BYTES;
    unsigned hash_offset = vector_bytes + ek_bytes; // in dk; z follows
    unsigned dk_bytes = hash_offset + 2 * SYM_BYTES;
    unsigned ct_bytes = 32 * (du * k + dv);
    unsigned keygen_noise_bytes = 64 * eta * 2 * k;
    unsigned encrypt_noise_bytes = 64 * eta * k + 128 * (k + 1);
};

} // namespace twiddle
