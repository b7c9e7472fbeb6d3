// K-PKE's arithmetic (FIPS 203, Algorithms 13 to 15), a warp for each item. Polynomials stay in
// registers, and bytes pass through shared memory.
#include "packing.cuh"
#include "parameters.cuh"

namespace twiddle {
namespace {

// Device code can read a constant only if it is a plain number.
template <unsigned K> struct Sizes {
    static constexpr unsigned ETA = Parameters(K).eta, DU = Parameters(K).du, DV = Parameters(K).dv;
    static constexpr unsigned VECTOR = Parameters(K).vector_bytes, CT = Parameters(K).ct_bytes;
    static constexpr unsigned HASH_OFFSET = Parameters(K).hash_offset;
    static constexpr unsigned KEYGEN_NOISE = Parameters(K).keygen_noise_bytes;
    static constexpr unsigned ENCRYPT_NOISE = Parameters(K).encrypt_noise_bytes;
};

template <unsigned Bytes> using Input = Buffer<Bytes / CHUNK + 1>; // `unpack` reads past the end
template <unsigned Bytes> using Output = Buffer<Bytes / CHUNK>;

// A vector in the NTT domain, ready to be multiplied.
template <unsigned K> struct Vector {
    Poly polys[K];
    uint32_t odd_by_gamma[K][4];

    DEVICE void set(unsigned j, const Poly &p, const Tables &tables) {
        const uint4 gammas = tables.gammas[lane()];
        polys[j] = p;
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            odd_by_gamma[j][i] = multiply(p.c[1][i], element(gammas, i));
        }
    }

    // The product with the polynomials row(j), whose coefficients have 12 bits. It is below 2q.
    template <class Row> DEVICE Poly dot(const Row &row) const {
        Poly sum = {};
        UNROLLED for (unsigned j = 0; j < K; j++) {
            const Poly a = row(j);
            UNROLLED for (unsigned i = 0; i < 4; i++) {
                sum.c[0][i] += a.c[0][i] * polys[j].c[0][i] + a.c[1][i] * odd_by_gamma[j][i];
                sum.c[1][i] += a.c[0][i] * polys[j].c[1][i] + a.c[1][i] * polys[j].c[0][i];
            }
        }
        return reduced(sum);
    }

    DEVICE Poly dot_row(const uint8_t *matrix, unsigned i) const {
        const uint8_t *own = matrix + size_t{POLY_BYTES * K * i + CHUNK * lane()};
        return dot([&](size_t j) { return from_chunk(load(own + POLY_BYTES * j)); });
    }

    template <unsigned Chunks> DEVICE Poly dot_encoded(const Buffer<Chunks> &from) const {
        return dot([&](unsigned j) { return unpack<12, Domain::NTT>(from, ENCODED_BYTES * j); });
    }
};

template <unsigned K, unsigned Chunks>
DEVICE Poly transformed_noise(const Buffer<Chunks> &noise, unsigned nonce, const Tables &tables) {
    constexpr unsigned eta = Sizes<K>::ETA;
    return three_phase<false, Split::SMALL>(tables, binomial<eta>(noise, 64 * eta * nonce));
}

DEVICE Poly inverse(const Tables &tables, const Poly &p) {
    return three_phase<true, Split::SCHOOLBOOK>(tables, p);
}

struct KeygenArguments {
    Rows ek, dk, matrix, noise, rho, z;
    const Tables *tables;
    unsigned n;
};

template <unsigned K> struct KeygenMemory {
    Input<Sizes<K>::KEYGEN_NOISE> noise;
    Output<Sizes<K>::HASH_OFFSET> key; // s, t and rho
};

template <unsigned K>
__global__ void __launch_bounds__(BLOCK_THREADS) keygen_kernel(const KeygenArguments a) {
    using S = Sizes<K>;
    auto &own = shared_memory<KeygenMemory<K>[BLOCK_WARPS]>()[warp()];
    const unsigned item = global_warp();
    if (item >= a.n) {
        return;
    }
    fetch<S::KEYGEN_NOISE>(own.noise, at(a.noise, item));
    for_each_chunk<SYM_BYTES / CHUNK>([&](size_t i) {
        own.key.chunks[2 * S::VECTOR / CHUNK + i] = load(at(a.rho, item, CHUNK * i));
        store(at(a.dk, item, S::HASH_OFFSET + SYM_BYTES + CHUNK * i),
              load(at(a.z, item, CHUNK * i)));
    });
    __syncwarp();
    Vector<K> s;
    UNROLLED for (unsigned j = 0; j < K; j++) {
        s.set(j, canonical(transformed_noise<K>(own.noise, j, *a.tables)), *a.tables);
        pack<12>(own.key, ENCODED_BYTES * j, s.polys[j]);
    }
    UNROLLED for (unsigned i = 0; i < K; i++) {
        const Poly t =
            s.dot_row(at(a.matrix, item), i) + transformed_noise<K>(own.noise, K + i, *a.tables);
        pack<12>(own.key, S::VECTOR + ENCODED_BYTES * i, canonical(t));
    }
    __syncwarp();
    for_each_chunk<S::HASH_OFFSET / CHUNK>([&](size_t i) {
        store(at(a.dk, item, CHUNK * i), own.key.chunks[i]);
        if (CHUNK * i >= S::VECTOR) {
            store(at(a.ek, item, CHUNK * i - S::VECTOR), own.key.chunks[i]);
        }
    });
    wipe_by_warp(own);
}

struct EncryptArguments {
    Rows ct, ek, matrix, noise, message, rejected;
    const int *status;
    const Tables *tables;
    unsigned n;
};

template <unsigned K> struct EncryptMemory {
    Input<Sizes<K>::ENCRYPT_NOISE> noise;
    Input<Sizes<K>::VECTOR> t;
    Input<SYM_BYTES> message;
    Output<Sizes<K>::CT> ct;
    Buffer<WARP> scratch;
};

template <unsigned Chunks>
DEVICE void write_or_compare(const EncryptArguments &a, unsigned item, const Buffer<Chunks> &ct) {
    if (a.rejected.base == nullptr) {
        const bool good = a.status == nullptr || load<int>(a.status + item) == 0;
        for_each_chunk<Chunks>(
            [&](size_t i) { store(at(a.ct, item, CHUNK * i), good ? ct.chunks[i] : uint4{}); });
        return;
    }
    uint32_t differs = 0;
    for_each_chunk<Chunks>(
        [&](size_t i) { differs |= difference(ct.chunks[i], load(at(a.ct, item, CHUNK * i))); });
    UNROLLED for (unsigned distance = 1; distance < WARP; distance *= 2) {
        differs |= __shfl_xor_sync(ALL_LANES, differs, distance);
    }
    if (lane() == 0) {
        store(at(a.rejected, item), nonzero_mask(differs));
    }
}

template <unsigned K>
__global__ void __launch_bounds__(BLOCK_THREADS) encrypt_kernel(const EncryptArguments a) {
    using S = Sizes<K>;
    auto &own = shared_memory<EncryptMemory<K>[BLOCK_WARPS]>()[warp()];
    const unsigned item = global_warp();
    if (item >= a.n) {
        return;
    }
    fetch<S::ENCRYPT_NOISE>(own.noise, at(a.noise, item));
    fetch<S::VECTOR>(own.t, at(a.ek, item));
    fetch<SYM_BYTES>(own.message, at(a.message, item));
    __syncwarp();
    Vector<K> y;
    UNROLLED for (unsigned j = 0; j < K; j++) {
        y.set(j, transformed_noise<K>(own.noise, j, *a.tables), *a.tables);
    }
    const auto noisy = [&](const Poly &product, unsigned i) {
        const Poly sum =
            inverse(*a.tables, product) + binomial<2>(own.noise, 64 * S::ETA * K + 128 * i);
        return mapped(sum, [](uint32_t x, unsigned, unsigned) { return x + Q; });
    };
    UNROLLED for (unsigned i = 0; i < K; i++) {
        const Poly u = noisy(y.dot_row(at(a.matrix, item), i), i);
        pack_compressed<S::DU>(own.ct, 32 * S::DU * i, u, own.scratch);
    }
    const Poly v = noisy(y.dot_encoded(own.t), K) + decompressed<1>(own.message, 0);
    pack_compressed<S::DV>(own.ct, 32 * S::DU * K, v, own.scratch);
    __syncwarp();
    write_or_compare(a, item, own.ct);
    wipe_by_warp(own);
}

struct DecryptArguments {
    Rows message, ct, secret;
    const Tables *tables;
    unsigned n;
};

template <unsigned K> struct DecryptMemory {
    Input<Sizes<K>::CT> ct;
    Input<Sizes<K>::VECTOR> s;
    Output<SYM_BYTES> message;
    Buffer<WARP> scratch;
};

template <unsigned K>
__global__ void __launch_bounds__(BLOCK_THREADS) decrypt_kernel(const DecryptArguments a) {
    using S = Sizes<K>;
    auto &own = shared_memory<DecryptMemory<K>[BLOCK_WARPS]>()[warp()];
    const unsigned item = global_warp();
    if (item >= a.n) {
        return;
    }
    fetch<S::CT>(own.ct, at(a.ct, item));
    fetch<S::VECTOR>(own.s, at(a.secret, item));
    __syncwarp();
    Vector<K> u;
    UNROLLED for (unsigned j = 0; j < K; j++) {
        const Poly p = decompressed<S::DU>(own.ct, 32 * S::DU * j);
        u.set(j, three_phase<false, Split::SCHOOLBOOK>(*a.tables, p), *a.tables);
    }
    const Poly v = decompressed<S::DV>(own.ct, 32 * S::DU * K);
    const auto from_v = [&](uint32_t x, unsigned parity, unsigned i) {
        return v.c[parity][i] + 2 * Q - x;
    };
    pack_compressed<1>(own.message, 0, mapped(inverse(*a.tables, u.dot_encoded(own.s)), from_v),
                       own.scratch);
    __syncwarp();
    for_each_chunk<SYM_BYTES / CHUNK>(
        [&](size_t i) { store(at(a.message, item, CHUNK * i), own.message.chunks[i]); });
    wipe_by_warp(own);
}

template <class Arguments>
void launch_by_rank(const Batch &batch, void (*const (&kernels)[3])(Arguments),
                    const Arguments &a) {
    launch_threads(kernels[batch.k - 2], batch.n * WARP, batch.stream, a);
}

} // namespace

void run_keygen(const Batch &batch, Rows ek, Rows dk, Rows matrix, Rows noise, Rows rho, Rows z) {
    launch_by_rank<KeygenArguments>(batch, {keygen_kernel<2>, keygen_kernel<3>, keygen_kernel<4>},
                                    {ek, dk, matrix, noise, rho, z, batch.tables, batch.n});
}

void run_encrypt(const Batch &batch, Rows ct, Rows ek, Rows matrix, Rows noise, Rows message,
                 Rows rejected, const int *status) {
    launch_by_rank<EncryptArguments>(
        batch, {encrypt_kernel<2>, encrypt_kernel<3>, encrypt_kernel<4>},
        {ct, ek, matrix, noise, message, rejected, status, batch.tables, batch.n});
}

void run_decrypt(const Batch &batch, Rows message, Rows ct, Rows secret) {
    launch_by_rank<DecryptArguments>(batch,
                                     {decrypt_kernel<2>, decrypt_kernel<3>, decrypt_kernel<4>},
                                     {message, ct, secret, batch.tables, batch.n});
}

} // namespace twiddle
