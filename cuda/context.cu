// Opening and closing a device.
#include "context.cuh"

#include <algorithm>

#include "tables.cuh"

using namespace twiddle;

namespace {

constexpr size_t USUAL_MEMORY = size_t{1} << 30, LEAST_MEMORY = size_t{64} << 10;

void require_device(int device) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "count the devices");
    if (device < 0 || device >= count) {
        throw Failure(TWIDDLE_ERR_NO_DEVICE, "there is no CUDA device " + std::to_string(device) +
                                                 " among the " + std::to_string(count));
    }
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "read the device's properties");
    if (properties.major < 8) {
        throw Failure(TWIDDLE_ERR_NO_DEVICE, std::string(properties.name) +
                                                 " is older than sm_80, which the kernels need");
    }
}

} // namespace

void twiddle_cuda::exclusively(const std::function<void()> &body,
                               const std::function<void(int)> &on_failure) {
    const std::scoped_lock guard(lock_);
    int previous = 0;
    // 0 may mean that the thread never chose, and choosing it would take memory on that device.
    const auto restore = [&] {
        return previous == 0 || previous == device_ ? cudaSuccess : cudaSetDevice(previous);
    };
    const auto recover = [&](int code) {
        if (on_failure) {
            on_failure(code);
        }
        (void)restore(); // the first failure is the one to report
    };
    try {
        check(cudaGetDevice(&previous), "find the current device");
        check(cudaSetDevice(device_), "select the device");
        body();
        check(restore(), "select the caller's device again");
    } catch (const Failure &failure) {
        recover(failure.code);
        throw;
    } catch (const std::bad_alloc &) {
        recover(TWIDDLE_ERR_MEMORY);
        throw;
    }
}

uint8_t *twiddle_cuda::allocate(size_t bytes) const {
    void *memory = nullptr;
    const std::string doing =
        "take " + std::to_string(bytes) + " bytes on device " + std::to_string(device_);
    check(cudaMalloc(&memory, bytes), doing.c_str());
    return static_cast<uint8_t *>(memory);
}

void twiddle_cuda::free(uint8_t *memory, size_t bytes) const {
    FirstError errors;
    errors(cudaEventSynchronize(idle_));
    errors(cudaMemsetAsync(memory, 0, bytes, slots_[0].stream));
    errors(cudaStreamSynchronize(slots_[0].stream));
    errors(cudaFree(memory));
    errors.check("wipe and free memory");
}

void twiddle_cuda::open(int device, size_t memory_bytes) {
    require_device(device);
    device_ = device;
    exclusively([&] {
        size_t free_bytes = 0, total = 0;
        check(cudaMemGetInfo(&free_bytes, &total), "read the device's free memory");
        memory_bytes_ = memory_bytes != 0 ? memory_bytes : std::min(USUAL_MEMORY, free_bytes / 2);
        if (memory_bytes_ < LEAST_MEMORY) {
            throw Failure(TWIDDLE_ERR_MEMORY,
                          "the workspace needs 64 KiB of the device's memory, and has " +
                              std::to_string(memory_bytes_) + " bytes");
        }
        check(cudaEventCreateWithFlags(&idle_, cudaEventDisableTiming), "make an event");
        for (Slot &slot : slots_) {
            check(cudaStreamCreateWithFlags(&slot.stream, cudaStreamNonBlocking), "make a stream");
        }
        memory_ = allocate(memory_bytes_);
        tables_ = allocate(sizeof(Tables));
        const auto tables = make_tables();
        FirstError errors;
        errors(cudaMemcpyAsync(tables_, tables.get(), sizeof(Tables), cudaMemcpyHostToDevice,
                               slots_[0].stream));
        const cudaError_t waited = cudaStreamSynchronize(slots_[0].stream);
        errors(waited);
        if (waited != cudaSuccess) {
            errors(cudaDeviceSynchronize()); // `tables` is about to go
        }
        errors.check("copy the tables");
    });
}

void twiddle_cuda::close() {
    if (device_ < 0) {
        return;
    }
    exclusively([&] {
        FirstError errors;
        if (idle_ != nullptr) {
            errors(cudaEventSynchronize(idle_));
            errors(cudaEventDestroy(idle_));
        }
        for (const Slot &slot : slots_) {
            errors(slot.stream != nullptr ? cudaStreamDestroy(slot.stream) : cudaSuccess);
            errors(slot.pinned != nullptr ? cudaFreeHost(slot.pinned) : cudaSuccess);
        }
        errors(cudaFree(memory_));
        errors(cudaFree(tables_));
        errors.check("close the device");
    });
}
