// Device memory for Python's arrays. Each call waits for all work on the device, whoever queued it.
#include <cstdio>

#include "context.cuh"

namespace {

int waited(twiddle_cuda *gpu, const std::function<void()> &body) {
    return twiddle::reporting([&] {
        gpu->exclusively([&] {
            twiddle::check(cudaDeviceSynchronize(), "wait for the device");
            body();
        });
        return 0;
    });
}

} // namespace

extern "C" {

TWIDDLE_CALL twiddle_python_wait(twiddle_cuda *gpu) {
    return waited(gpu, [] {});
}

TWIDDLE_CALL twiddle_python_allocate(twiddle_cuda *gpu, uint8_t **memory, size_t bytes) {
    return waited(gpu, [&] { *memory = gpu->allocate(bytes); });
}

TWIDDLE_CALL twiddle_python_free(twiddle_cuda *gpu, uint8_t *memory, size_t bytes) {
    return waited(gpu, [&] { gpu->free(memory, bytes); });
}

TWIDDLE_CALL twiddle_python_copy(twiddle_cuda *gpu, void *to, const void *from, size_t bytes,
                                 int up) {
    return waited(gpu, [&] {
        const cudaMemcpyKind kind = up != 0 ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
        twiddle::check(cudaMemcpyAsync(to, from, bytes, kind, nullptr), "copy an array");
        twiddle::check(cudaStreamSynchronize(nullptr), "copy an array");
    });
}
}
