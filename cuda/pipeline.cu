// Running a batch in pieces, from the device's memory or the host's.
#include <algorithm>
#include <cstring>

#include "context.cuh"

using namespace twiddle;

namespace {

constexpr size_t ALIGNMENT = 16;
constexpr size_t MOST_FROM_HOST = 16384; // items in a piece: enough to fill a GPU for most kernels

// The place of each column in a piece's memory, and then of the end.
std::vector<size_t> offsets_of(const Job &job, size_t count) {
    std::vector<size_t> offsets = {0};
    for (const Column &column : job.columns) {
        offsets.push_back(offsets.back() +
                          (count * column.width + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    }
    return offsets;
}

cudaPointerAttributes attributes_of(const Column &column) {
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, column.data), "find where a buffer is");
    return found;
}

void draw(uint8_t *out, size_t bytes) {
    if (twiddle_randombytes(out, bytes) != 0) {
        throw Failure(TWIDDLE_ERR_RANDOM, twiddle_strerror(TWIDDLE_ERR_RANDOM));
    }
}

void require_usable(const Column &column, int device, bool on_host) {
    if (column.role == Column::DRAWN ||
        (on_host && column.role == Column::STATUS && column.data == nullptr)) {
        return;
    }
    require(column.data != nullptr, "a buffer is NULL");
    const cudaPointerAttributes found = attributes_of(column);
    if (on_host) {
        require(found.type != cudaMemoryTypeDevice,
                "a buffer is on a device, but the stream is TWIDDLE_CUDA_HOST");
        return;
    }
    require(found.type != cudaMemoryTypeUnregistered && found.type != cudaMemoryTypeHost,
            "a buffer that should be on the device is in the host's memory");
    require(found.type != cudaMemoryTypeDevice || found.device == device,
            "a buffer is on another device");
    const size_t alignment = column.role == Column::STATUS ? sizeof(int) : ALIGNMENT;
    require(reinterpret_cast<uintptr_t>(column.data) % alignment == 0,
            "a buffer on the device does not start at a multiple of 16 bytes");
}

int first_failure(const uint8_t *statuses, size_t count) {
    int status = 0;
    for (size_t i = 0; i < count && status == 0; i++) {
        std::memcpy(&status, statuses + i * sizeof status, sizeof status);
    }
    return status;
}

} // namespace

void twiddle_cuda::reserve_pinned(Slot &slot, size_t bytes) {
    if (bytes <= slot.pinned_bytes) {
        return;
    }
    void *old = slot.pinned, *memory = nullptr;
    slot.pinned = nullptr;
    slot.pinned_bytes = 0;
    check(old != nullptr ? cudaFreeHost(old) : cudaSuccess, "free pinned memory");
    check(cudaMallocHost(&memory, bytes), "pin memory on the host");
    slot.pinned = static_cast<uint8_t *>(memory);
    slot.pinned_bytes = bytes;
}

void twiddle_cuda::enqueue(const Job &job, size_t count, const std::vector<Rows> &columns,
                           uint8_t *workspace, cudaStream_t stream) const {
    for (size_t i = 0; i < columns.size(); i++) {
        if (job.columns[i].role == Column::STATUS) {
            check(cudaMemsetAsync(columns[i].base, 0, count * sizeof(int), stream),
                  "clear the statuses");
        }
    }
    const auto *tables = reinterpret_cast<const Tables *>(tables_);
    job.work({static_cast<unsigned>(count), 0, tables, stream}, columns, workspace);
    if (job.secret_bytes != 0) {
        check(cudaMemsetAsync(workspace, 0, count * job.secret_bytes, stream),
              "wipe the workspace");
    }
}

void twiddle_cuda::run_on_device(const Job &job, cudaStream_t stream) {
    size_t drawn = 0;
    for (const Column &column : job.columns) {
        drawn += column.role == Column::DRAWN ? column.width : 0;
    }
    const size_t most =
        std::min(MOST_ITEMS, memory_bytes_ / std::max<size_t>(job.workspace_bytes + drawn, 1));
    const size_t pieces = (job.n + most - 1) / most, size = (job.n + pieces - 1) / pieces;
    Slot &slot = slots_[0];
    reserve_pinned(slot, size * drawn);
    check(cudaStreamWaitEvent(stream, idle_, 0), "wait for the last call");
    for (size_t first = 0; first < job.n; first += size) {
        const size_t count = std::min(size, job.n - first);
        std::vector<Rows> columns;
        columns.reserve(job.columns.size());
        for (const Column &column : job.columns) {
            columns.push_back(
                {column.role == Column::DRAWN ? memory_ : column.item(first), column.width});
        }
        if (drawn != 0) {
            draw(slot.pinned, count * drawn);
            check(cudaMemcpyAsync(memory_, slot.pinned, count * drawn, cudaMemcpyHostToDevice,
                                  stream),
                  "copy randomness to the device");
        }
        enqueue(job, count, columns, memory_ + count * drawn, stream);
        if (drawn != 0) {
            check(cudaMemsetAsync(memory_, 0, count * drawn, stream), "wipe the randomness");
            check(cudaStreamSynchronize(stream), "finish a batch");
            twiddle_wipe(slot.pinned, count * drawn);
        }
    }
    check(cudaEventRecord(idle_, stream), "mark the end of a call");
}

void twiddle_cuda::start_piece(const Job &job, const std::vector<bool> &staged, Slot &slot,
                               uint8_t *memory) {
    const std::vector<size_t> offsets = offsets_of(job, slot.count);
    const auto on_host = [&](size_t i) {
        return staged[i] ? slot.pinned + offsets[i] : job.columns[i].item(slot.first);
    };
    std::vector<Rows> columns;
    for (size_t i = 0; i < job.columns.size(); i++) {
        const Column &column = job.columns[i];
        const size_t bytes = slot.count * column.width;
        columns.push_back({memory + offsets[i], column.width});
        if (column.role == Column::DRAWN) {
            draw(on_host(i), bytes);
        } else if (column.role == Column::IN && staged[i]) {
            std::memcpy(on_host(i), column.item(slot.first), bytes);
        }
        if (!column.is_output()) {
            check(cudaMemcpyAsync(columns[i].base, on_host(i), bytes, cudaMemcpyHostToDevice,
                                  slot.stream),
                  "copy to the device");
        }
    }
    enqueue(job, slot.count, columns, memory + offsets.back(), slot.stream);
    for (size_t i = 0; i < job.columns.size(); i++) {
        const size_t bytes = slot.count * job.columns[i].width;
        if (job.columns[i].is_output()) {
            check(cudaMemcpyAsync(on_host(i), columns[i].base, bytes, cudaMemcpyDeviceToHost,
                                  slot.stream),
                  "copy from the device");
        }
        if (job.columns[i].secret) {
            check(cudaMemsetAsync(columns[i].base, 0, bytes, slot.stream), "wipe a buffer");
        }
    }
}

int twiddle_cuda::run_from_host(const Job &job) {
    size_t item_bytes = job.workspace_bytes;
    std::vector<bool> staged;
    for (const Column &column : job.columns) {
        item_bytes += column.width;
        staged.push_back(column.role == Column::DRAWN || column.role == Column::STATUS ||
                         attributes_of(column).type != cudaMemoryTypeHost);
    }
    const size_t slot_bytes = memory_bytes_ / SLOTS / ALIGNMENT * ALIGNMENT;
    const size_t size = std::min({job.n, MOST_FROM_HOST, (slot_bytes - ALIGNMENT) / item_bytes});
    const size_t pieces = (job.n + size - 1) / size;

    int result = 0;
    const auto finish = [&](Slot &slot) {
        check(cudaStreamSynchronize(slot.stream), "finish a batch");
        const std::vector<size_t> offsets = offsets_of(job, slot.count);
        for (size_t i = 0; i < job.columns.size(); i++) {
            const Column &column = job.columns[i];
            uint8_t *copy = slot.pinned + offsets[i];
            if (staged[i] && column.is_output() && column.data != nullptr) {
                std::memcpy(column.item(slot.first), copy, slot.count * column.width);
            }
            if (staged[i] && column.secret) {
                twiddle_wipe(copy, slot.count * column.width);
            }
            if (column.role == Column::STATUS && result == 0) {
                result = first_failure(copy, slot.count);
            }
        }
    };
    check(cudaEventSynchronize(idle_), "wait for the last call");
    for (size_t piece = 0; piece < pieces + SLOTS; piece++) {
        Slot &slot = slots_[piece % SLOTS];
        if (piece >= SLOTS) {
            finish(slot);
        }
        if (piece < pieces) {
            reserve_pinned(slot, offsets_of(job, size).back());
            slot.first = piece * size;
            slot.count = std::min(size, job.n - slot.first);
            start_piece(job, staged, slot, memory_ + piece % SLOTS * slot_bytes);
        }
    }
    return result;
}

// After a failure, which is reported in place of any here: wipes all, and zeroes the outputs.
void twiddle_cuda::clean_up(const Job &job, cudaStream_t stream, int code) {
    const bool on_host = stream == TWIDDLE_CUDA_HOST;
    FirstError ignored;
    ignored(cudaDeviceSynchronize());
    ignored(cudaMemsetAsync(memory_, 0, memory_bytes_, slots_[0].stream));
    for (const Slot &slot : slots_) {
        twiddle_wipe(slot.pinned, slot.pinned_bytes);
    }
    for (const Column &column : job.columns) {
        if (!column.is_output() || column.data == nullptr) {
            continue;
        }
        const bool is_status = column.role == Column::STATUS;
        if (!on_host) {
            uint8_t *const start = column.item(0);
            ignored(cudaMemsetAsync(start, is_status ? 0xFF : 0, job.n * column.width,
                                    slots_[0].stream));
            if (is_status) { // a small negative code differs from -1 only in its low byte
                ignored(
                    cudaMemset2DAsync(start, sizeof code, code & 0xFF, 1, job.n, slots_[0].stream));
            }
        } else if (!is_status) {
            twiddle_wipe(column.item(0), job.n * column.width);
        }
        for (size_t i = 0; on_host && is_status && i < job.n; i++) {
            std::memcpy(column.item(i), &code, sizeof code);
        }
    }
    ignored(cudaStreamSynchronize(slots_[0].stream));
}

int twiddle_cuda::run(const Job &job, cudaStream_t stream) {
    const bool on_host = stream == TWIDDLE_CUDA_HOST;
    int result = 0;
    if (job.n == 0) {
        return result;
    }
    require(job.n <= SIZE_MAX >> 16, "the batch is larger than any memory");
    const auto body = [&] {
        for (const Column &column : job.columns) {
            require_usable(column, device_, on_host);
        }
        if (on_host) {
            result = run_from_host(job);
        } else {
            run_on_device(job, stream);
        }
    };
    exclusively(body, [&](int code) {
        if (code != TWIDDLE_ERR_ARGUMENT) { // or else the buffers may not be what they should
            clean_up(job, stream, code);
        }
    });
    return result;
}
