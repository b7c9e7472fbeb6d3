// The NTT and its inverse as kernels of their own, by each method.
#include "tensor.cuh"
#include "twiddle/cuda.h"

namespace twiddle {
namespace {

constexpr unsigned GROUP = 8; // polynomials, and warps, in a block of the schemes that need a batch

struct TransformArguments {
    uint8_t *out;
    const uint8_t *in;
    const Tables *tables;
    unsigned n;
};

DEVICE size_t chunk_offset(size_t poly) {
    return POLY_BYTES * poly + size_t{CHUNK} * lane();
}

DEVICE size_t normal_offset(size_t poly, unsigned i) {
    return POLY_BYTES * poly + sizeof(uint32_t) * normal_pair(i);
}

template <bool Inverse> DEVICE void store_result(uint8_t *out, size_t poly, const Poly &lazy) {
    const Poly p = canonical(lazy);
    if constexpr (Inverse) {
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            store(out + normal_offset(poly, i), pair(p, i));
        }
    } else {
        store(out + chunk_offset(poly), to_chunk(p));
    }
}

template <bool Inverse, Split First, Split Last>
__global__ void __launch_bounds__(BLOCK_THREADS) three_phase_ntt(const TransformArguments a) {
    const unsigned poly = global_warp();
    if (poly >= a.n) {
        return;
    }
    Poly x;
    if constexpr (Inverse) {
        x = from_chunk(load(a.in + chunk_offset(poly)));
    } else {
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            set_pair(x, i, load<uint32_t>(a.in + normal_offset(poly, i)));
        }
    }
    store_result<Inverse>(a.out, poly, three_phase<Inverse, First, Last>(*a.tables, x));
}

// In the first product of a batched scheme, each column is another polynomial.
struct Group {
    Buffer<WARP + 1> before[GROUP], after[GROUP];

    // Returns the warp's own polynomial.
    DEVICE unsigned fetch(const TransformArguments &a) {
        const unsigned poly = GROUP * blockIdx.x + warp();
        before[warp()].chunks[lane()] = poly < a.n ? load(a.in + chunk_offset(poly)) : uint4{};
        __syncthreads();
        return poly;
    }

    // Row k is the pair first + step · k.
    DEVICE Poly columns(unsigned first, unsigned step) const {
        Poly x;
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            set_pair(x, i, before[lane() / 4].words[first + step * (4 * (lane() % 4) + i)]);
        }
        return x;
    }

    DEVICE void hand_back(const Poly &y, unsigned first, unsigned step) {
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            const unsigned row = lane() / 4 + 8 * (i / 2);
            after[2 * (lane() % 4) + i % 2].words[first + step * row] = pair(y, i);
        }
        __syncthreads();
    }

    DEVICE void wipe() {
        wipe_by_warp(before[warp()]);
        wipe_by_warp(after[warp()]);
    }
};

// Warp w takes column w of all eight through the first product, with its twiddles merged in.
template <bool Inverse, Split First, Split Last>
__global__ void __launch_bounds__(GROUP *WARP) two_phase_ntt(const TransformArguments a) {
    auto &group = shared_memory<Group>();
    const Direction &tables = a.tables->directions[Inverse];
    const unsigned poly = group.fetch(a);
    const Poly x = Inverse ? group.columns(16 * warp(), 1) : group.columns(warp(), 8);
    group.hand_back(reduced(mix_rows<First>(tables.merged[warp()], x)), warp(), 8);
    Poly y;
    UNROLLED for (unsigned i = 0; i < 4; i++) {
        set_pair(y, i, group.after[warp()].words[64 * (i / 2) + 2 * lane() + i % 2]);
    }
    y = last_phase<Inverse, Last>(tables, y);
    if (poly < a.n) {
        store_result<Inverse>(a.out, poly, y);
    }
    group.wipe();
}

// Warp w makes pairs 16w to 16w + 15 of all eight, from its strip of the whole matrix.
template <bool Inverse, Split First>
__global__ void __launch_bounds__(GROUP *WARP) scanning_ntt(const TransformArguments a) {
    auto &group = shared_memory<Group>();
    const auto &strip = a.tables->directions[Inverse].whole[warp()];
    const unsigned poly = group.fetch(a);
    Poly sum = {};
    UNROLLED for (unsigned tile = 0; tile < 8; tile++) {
        sum = sum + mix_rows<First>(strip[tile], group.columns(16 * tile, 1));
    }
    group.hand_back(canonical(reduced(sum)), 16 * warp(), 1);
    if (poly < a.n) {
        store(a.out + chunk_offset(poly), group.after[warp()].chunks[lane()]);
    }
    group.wipe();
}

// A warp for each polynomial, in shared memory. Lanes stay below 2^16: small inputs get q added,
// the NTT adds q a layer, and the inverse reduces each sum.
template <bool Inverse>
__global__ void __launch_bounds__(BLOCK_THREADS) butterfly_ntt(const TransformArguments a) {
    auto &own = shared_memory<Buffer<WARP>[BLOCK_WARPS]>()[warp()];
    const uint32_t *zetas = a.tables->directions[Inverse].butterflies;
    const unsigned poly = global_warp();
    if (poly >= a.n) {
        return;
    }
    const auto positive = [](uint32_t x, unsigned, unsigned) { return (x + Q) & 0xFFFF; };
    own.chunks[lane()] = to_chunk(mapped(from_chunk(load(a.in + chunk_offset(poly))), positive));
    UNROLLED for (unsigned layer = 0; layer < 7; layer++) {
        const unsigned distance = Inverse ? 2U << layer : 128U >> layer;
        __syncwarp();
        for_each_chunk<128>([&](unsigned i) {
            const unsigned block = i / distance, first = i + block * distance;
            const uint32_t zeta = zetas[128 / distance + block];
            const uint32_t x = own.halves[first], y = own.halves[first + distance];
            const uint32_t t = multiply(Inverse ? x + 3 * Q - y : y, zeta);
            own.halves[first] = static_cast<uint16_t>(Inverse ? reduce(x + y) : x + t);
            own.halves[first + distance] = static_cast<uint16_t>(Inverse ? t : x + Q - t);
        });
    }
    __syncwarp();
    const auto scaled = [&](uint32_t x, unsigned, unsigned) { return multiply(x, zetas[0]); };
    store(a.out + chunk_offset(poly), to_chunk(mapped(from_chunk(own.chunks[lane()]), scaled)));
    wipe_by_warp(own);
}

template <bool Inverse, Split First, Split Last>
void launch_scheme(int scheme, cudaStream_t stream, const TransformArguments &a) {
    if (scheme == TWIDDLE_CUDA_THREE_PHASE) {
        launch_threads(three_phase_ntt<Inverse, First, Last>, a.n * WARP, stream, a);
    } else if (scheme == TWIDDLE_CUDA_BUTTERFLY) {
        launch_threads(butterfly_ntt<Inverse>, a.n * WARP, stream, a);
    } else {
        void (*kernel)(TransformArguments) = two_phase_ntt<Inverse, First, Last>;
        if (scheme == TWIDDLE_CUDA_SCANNING) {
            kernel = scanning_ntt<Inverse, First>;
        }
        check(launch(kernel, blocks_for(a.n, GROUP), GROUP * WARP, stream, a), "launch a kernel");
    }
}

template <Split How>
void launch_split(int method, bool inverse, cudaStream_t stream, const TransformArguments &a) {
    const int scheme = method % TWIDDLE_CUDA_KARATSUBA;
    if (inverse) {
        launch_scheme<true, How, How>(scheme, stream, a);
    } else if ((method & TWIDDLE_CUDA_SMALL) != 0) {
        launch_scheme<false, Split::SMALL, How>(scheme, stream, a);
    } else {
        launch_scheme<false, How, How>(scheme, stream, a);
    }
}

} // namespace

void run_transform(const Batch &batch, uint8_t *out, const uint8_t *in, int method, bool inverse) {
    const TransformArguments arguments = {out, in, batch.tables, batch.n};
    if ((method & TWIDDLE_CUDA_KARATSUBA) != 0) {
        launch_split<Split::KARATSUBA>(method, inverse, batch.stream, arguments);
    } else {
        launch_split<Split::SCHOOLBOOK>(method, inverse, batch.stream, arguments);
    }
}

} // namespace twiddle
