// One block runs at a time. A warp runs as far as it can before the next starts, and so does a
// lane, so that a missing barrier shows as a different result in some order.
#include "threads.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "controls.h"
#include "fiber.h"

dim3 threadIdx, blockIdx;

namespace twiddle::emulated {
namespace {

constexpr unsigned WARP = 32, MOST_THREADS = 256;
constexpr size_t STACK_BYTES = size_t{128} * 1024;
constexpr uint8_t JUNK = 0xA5;

enum class Waits { NOTHING, WARP_BARRIER, SHUFFLE, VOTE, MMA, SIGNED_MMA, BLOCK_BARRIER, ENDED };

struct Thread {
    Fiber fiber;
    Waits waits = Waits::NOTHING;
    uint4 a{};
    uint2 b{};
    uint32_t d[4]{};
};

Thread threads[MOST_THREADS];
alignas(64) uint8_t stacks[MOST_THREADS][STACK_BYTES];
Fiber scheduler;
const std::function<void()> *body;
std::vector<uint4> shared;
const char *broken;

Thread &wait_for(Waits what) {
    Thread &own = threads[threadIdx.x];
    own.waits = what;
    own.fiber.switch_to(scheduler);
    return own;
}

void entry() {
    (*body)();
    wait_for(Waits::ENDED);
}

// The PTX manual's fragments for mma.m16n8k32; those of k16 are their first halves.
void multiply(Thread *lanes, bool signed_b) {
    int16_t a[16][32], b[8][32];
    for (unsigned lane = 0; lane < WARP; lane++) {
        const Thread &own = lanes[lane];
        const uint32_t rows[] = {own.a.x, own.a.y, own.a.z, own.a.w},
                       columns[] = {own.b.x, own.b.y};
        for (unsigned byte = 0; byte < 4; byte++) {
            const unsigned g = lane / 4, k = 4 * (lane % 4) + byte;
            for (unsigned i = 0; i < 4; i++) {
                a[g + 8 * (i % 2)][k + 16 * (i / 2)] = static_cast<uint8_t>(rows[i] >> 8 * byte);
            }
            for (unsigned i = 0; i < 2; i++) {
                const int value = static_cast<uint8_t>(columns[i] >> 8 * byte);
                b[g][k + 16 * i] = static_cast<int16_t>(signed_b ? (value ^ 128) - 128 : value);
            }
        }
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        for (unsigned i = 0; i < 4; i++) {
            const int16_t *row = a[lane / 4 + 8 * (i / 2)], *column = b[2 * (lane % 4) + i % 2];
            lanes[lane].d[i] += static_cast<uint32_t>(std::inner_product(row, row + 32, column, 0));
        }
    }
}

void meet(Thread *lanes, Waits what) {
    if (what == Waits::MMA || what == Waits::SIGNED_MMA) {
        multiply(lanes, what == Waits::SIGNED_MMA);
    }
    uint32_t votes = 0;
    for (unsigned lane = 0; lane < WARP && what == Waits::VOTE; lane++) {
        votes |= lanes[lane].a.x;
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        if (what == Waits::SHUFFLE || what == Waits::VOTE) {
            lanes[lane].d[0] = what == Waits::VOTE ? votes : lanes[lanes[lane].a.y % WARP].a.x;
        }
        lanes[lane].waits = Waits::NOTHING;
    }
}

std::vector<unsigned> ordered(unsigned count, std::minstd_rand &random) {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0U);
    if (twiddle_emulation.order == 1) {
        std::reverse(order.begin(), order.end());
    } else if (twiddle_emulation.order != 0) {
        std::shuffle(order.begin(), order.end(), random);
    }
    return order;
}

// Returns what the warp then waits for: the block's barrier, or nothing more.
Waits run_warp(unsigned warp, std::minstd_rand &random) {
    Thread *lanes = threads + size_t{WARP} * warp;
    while (lanes->waits != Waits::ENDED) {
        for (const unsigned lane : ordered(WARP, random)) {
            threadIdx.x = WARP * warp + lane;
            scheduler.switch_to(lanes[lane].fiber);
            if (broken != nullptr) {
                return Waits::ENDED;
            }
        }
        const Waits what = lanes->waits;
        if (std::any_of(lanes, lanes + WARP, [&](const Thread &t) { return t.waits != what; })) {
            broken = "the lanes of a warp do not all meet at one point";
            return Waits::ENDED;
        }
        if (what == Waits::BLOCK_BARRIER || what == Waits::ENDED) {
            return what;
        }
        meet(lanes, what);
    }
    return Waits::ENDED;
}

void run_block(unsigned count, std::minstd_rand &random) {
    for (unsigned i = 0; i < count; i++) {
        threads[i].waits = Waits::NOTHING;
        threads[i].fiber.start(stacks[i], STACK_BYTES, entry);
    }
    for (unsigned waiting = count; waiting != 0 && broken == nullptr;) {
        waiting = 0;
        for (const unsigned warp : ordered(count / WARP, random)) {
            waiting +=
                broken == nullptr && run_warp(warp, random) == Waits::BLOCK_BARRIER ? WARP : 0;
        }
        if (waiting % count != 0 && broken == nullptr) {
            broken = "not all threads of a block reach its barrier";
        }
    }
    const auto *bytes = reinterpret_cast<const uint8_t *>(shared.data());
    for (size_t i = 0; i < sizeof(uint4) * shared.size(); i++) {
        twiddle_emulation.shared_residue += bytes[i] != 0 && bytes[i] != JUNK;
    }
    shared = std::vector<uint4>();
}

Thread &offering(uint32_t lanes, uint32_t value) {
    if (lanes != ~0U) {
        broken_rule("only whole warps are emulated");
    }
    threads[threadIdx.x].a.x = value;
    return threads[threadIdx.x];
}

} // namespace

bool run_grid(const std::function<void()> &kernel, dim3 blocks, unsigned count) {
    body = &kernel;
    broken =
        count % WARP != 0 || count > MOST_THREADS ? "this size of block is not emulated" : nullptr;
    std::minstd_rand random(static_cast<uint32_t>(twiddle_emulation.order));
    for (const unsigned block : ordered(blocks.x * blocks.y, random)) {
        blockIdx = dim3(block % blocks.x, block / blocks.x);
        if (broken == nullptr) {
            run_block(count, random);
        }
    }
    if (broken != nullptr) {
        (void)std::fprintf(stderr, "emulated kernel: %s\n", broken);
    }
    return broken == nullptr;
}

void broken_rule(const char *rule) {
    broken = rule;
    wait_for(Waits::ENDED);
    __builtin_unreachable();
}

void *shared_bytes(size_t size) {
    constexpr uint32_t junk = JUNK * 0x01010101U;
    shared.resize((size + sizeof(uint4) - 1) / sizeof(uint4), {junk, junk, junk, junk});
    return shared.data();
}

void block_barrier() {
    wait_for(Waits::BLOCK_BARRIER);
}

void warp_barrier() {
    wait_for(Waits::WARP_BARRIER);
}

uint32_t shuffle(uint32_t lanes, uint32_t value, unsigned source) {
    offering(lanes, value).a.y = source;
    return wait_for(Waits::SHUFFLE).d[0];
}

bool any(uint32_t lanes, bool value) {
    offering(lanes, value);
    return wait_for(Waits::VOTE).d[0] != 0;
}

void mma(uint32_t (&d)[4], uint4 a, uint2 b, bool signed_b) {
    Thread &own = threads[threadIdx.x];
    own.a = a;
    own.b = b;
    std::copy_n(d, 4, own.d);
    wait_for(signed_b ? Waits::SIGNED_MMA : Waits::MMA);
    std::copy_n(own.d, 4, d);
}

} // namespace twiddle::emulated
