// SHA-3 and SHAKE256, a thread for each item. The warp moves its 32 items' blocks together, through
// shared memory, so that neighbouring lanes touch neighbouring addresses.
#include "keccak.cuh"
#include "warp.cuh"

namespace twiddle {
namespace {

constexpr unsigned MOST_LANES = 17;   // of a block
constexpr unsigned WINDOW_CHUNKS = 9; // which hold a block that starts at any multiple of 8
constexpr unsigned OUT_CHUNKS = 12;

using Row = Buffer<OUT_CHUNKS + 1>; // the odd size spreads the rows over the banks

struct DigestArguments {
    unsigned n;
    Digest digests[MOST_DIGESTS];
};

// The padded message of each item from `first`, from the byte `start` on.
DEVICE void fetch_windows(Row *rows, const Digest &job, unsigned first, unsigned n,
                          unsigned start) {
    const unsigned length = SYM_BYTES + job.body_bytes;
    for_each_chunk<WARP * WINDOW_CHUNKS>([&](unsigned i) {
        const unsigned row = i / WINDOW_CHUNKS, chunk = i % WINDOW_CHUNKS;
        const unsigned offset = start + CHUNK * chunk;
        uint4 value = {offset == length ? job.tail : 0, 0, 0, 0};
        if (offset < length && first + row < n) {
            value = load(offset < SYM_BYTES ? at(job.head, first + row, offset)
                                            : at(job.body, first + row, offset - SYM_BYTES));
        }
        rows[row].chunks[chunk] = value;
    });
}

DEVICE void absorb(Keccak &state, const uint2 *block, unsigned rate, bool last) {
    UNROLLED for (unsigned i = 0; i < MOST_LANES; i++) {
        if (8 * i < rate) {
            state[i].x ^= block[i].x;
            state[i].y ^= block[i].y;
        }
    }
    state[72 / 8 - 1].y ^= last && rate == 72 ? LAST_PAD_BIT : 0;
    state[136 / 8 - 1].y ^= last && rate == 136 ? LAST_PAD_BIT : 0;
}

__global__ void __launch_bounds__(BLOCK_THREADS) digest_kernel(const DigestArguments a) {
    const Digest job = a.digests[blockIdx.y];
    auto &rows = shared_memory<Row[BLOCK_WARPS][WARP]>()[warp()];
    const unsigned first = global_warp() * WARP;
    if (first >= a.n) {
        return;
    }
    Keccak state = {};
    Row &own = rows[lane()];
    const unsigned length = SYM_BYTES + job.body_bytes;
    for (unsigned start = 0, squeezed = 0; squeezed < job.out_bytes; start += job.rate) {
        const bool last = start + job.rate > length;
        if (start <= length) {
            fetch_windows(rows, job, first, a.n, start - start % CHUNK);
            __syncwarp();
            absorb(state, own.pairs + start % CHUNK / 8, job.rate, last);
            __syncwarp();
        }
        permute(state);
        if (last) {
            UNROLLED for (unsigned i = 0; i < MOST_LANES; i++) {
                if (squeezed + 8 * i < job.out_bytes) {
                    own.pairs[squeezed / 8 + i] = state[i];
                }
            }
            squeezed += job.rate;
        }
    }
    __syncwarp();
    for_each_chunk<WARP * OUT_CHUNKS>([&](unsigned i) {
        const unsigned row = i / OUT_CHUNKS, offset = i % OUT_CHUNKS * CHUNK;
        if (offset < job.out_bytes && first + row < a.n) {
            store(at(job.out, first + row, offset), rows[row].chunks[offset / CHUNK]);
        }
    });
    wipe_by_warp(rows);
}

} // namespace

void run_digests(const Batch &batch, const std::vector<Digest> &digests) {
    DigestArguments arguments = {batch.n, {}};
    const auto count = static_cast<unsigned>(digests.size());
    for (unsigned i = 0; i < count; i++) {
        arguments.digests[i] = digests[i];
    }
    launch_threads(digest_kernel, batch.n, batch.stream, arguments, count);
}

} // namespace twiddle
