// A kernel's threads on the CPU. Each is a fiber, which runs until it must wait for others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

struct alignas(8) uint2 {
    uint32_t x, y;
};

struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

struct dim3 {
    // NOLINTNEXTLINE(misc-explicit-constructor): nor is CUDA's
    constexpr dim3(unsigned across = 1, unsigned down = 1) noexcept : x(across), y(down) {
    }
    unsigned x, y;
};

extern dim3 threadIdx, blockIdx;

namespace twiddle::emulated {

// Runs every block. Returns false if a thread broke one of CUDA's rules, which it prints.
bool run_grid(const std::function<void()> &kernel, dim3 blocks, unsigned count);

// For a kernel's threads.
[[noreturn]] void broken_rule(const char *rule);
void *shared_bytes(size_t size);
void block_barrier();
void warp_barrier();
uint32_t shuffle(uint32_t lanes, uint32_t value, unsigned source);
bool any(uint32_t lanes, bool value);
void mma(uint32_t (&d)[4], uint4 a, uint2 b, bool signed_b);

} // namespace twiddle::emulated
