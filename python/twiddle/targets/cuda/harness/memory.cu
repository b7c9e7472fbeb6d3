// Device memory for Python's arrays. Each call waits for all work on the device, whoever queued it.
#include <algorithm>
#include <cstring>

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

// Through pinned memory of our own, since the driver would not wipe its.
TWIDDLE_CALL twiddle_python_copy(twiddle_cuda *gpu, uint8_t *to, const uint8_t *from, size_t bytes,
                                 int up) {
    return waited(gpu, [&] {
        const size_t step = std::min(bytes, size_t{4} << 20);
        void *pinned = nullptr;
        twiddle::check(cudaMallocHost(&pinned, step), "pin memory on the host");
        twiddle::FirstError errors;
        for (size_t done = 0; done < bytes; done += step) {
            const size_t size = std::min(step, bytes - done);
            if (up != 0) {
                std::memcpy(pinned, from + done, size);
                errors(cudaMemcpyAsync(to + done, pinned, size, cudaMemcpyHostToDevice, nullptr));
            } else {
                errors(cudaMemcpyAsync(pinned, from + done, size, cudaMemcpyDeviceToHost, nullptr));
            }
            errors(cudaStreamSynchronize(nullptr));
            if (up == 0) {
                std::memcpy(to + done, pinned, size);
            }
        }
        twiddle_wipe(pinned, step);
        errors(cudaFreeHost(pinned));
        errors.check("copy an array");
    });
}
}
