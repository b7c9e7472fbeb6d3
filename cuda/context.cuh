// One device's memory and streams, and the running of a batch on them in pieces that fit.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "kernels.cuh"
#include "twiddle/cuda.h"

namespace twiddle {

// One of a call's buffers.
struct Column {
    enum Role { IN, OUT, STATUS, DRAWN }; // the library draws the last kind; it has no `data`
    Role role;
    const void *data;
    size_t width;
    bool secret;

    bool is_output() const {
        return role == OUT || role == STATUS;
    }

    uint8_t *item(size_t i) const {
        return static_cast<uint8_t *>(const_cast<void *>(data)) + i * width;
    }
};

// Queues the kernels for one piece, given its columns and its workspace on the device.
using Work = std::function<void(const Batch &, const std::vector<Rows> &, uint8_t *)>;

struct Job {
    size_t n;
    std::vector<Column> columns;
    size_t workspace_bytes,
        secret_bytes; // for each item; the secret part starts a piece's workspace
    Work work;
};

} // namespace twiddle

struct twiddle_cuda {
  public:
    // `close` must follow, even if `open` throws.
    void open(int device, size_t memory_bytes);
    void close();

    // Returns the first status that is not 0 in the host's form, and otherwise 0.
    int run(const twiddle::Job &job, cudaStream_t stream);

    // Runs `body` with the device current, and no other call under way.
    void exclusively(const std::function<void()> &body,
                     const std::function<void(int)> &on_failure = {});

    // Within `exclusively`. Memory is wiped when it is freed, once all work is done.
    uint8_t *allocate(size_t bytes) const;
    void free(uint8_t *memory, size_t bytes) const;

  private:
    // In the host's form, one piece is copied in while a second runs and a third is copied out.
    struct Slot {
        cudaStream_t stream = nullptr;
        uint8_t *pinned = nullptr; // for buffers that are not pinned themselves
        size_t pinned_bytes = 0;
        size_t first = 0, count = 0; // the piece that it has under way
    };
    static constexpr size_t SLOTS = 3;

    void run_on_device(const twiddle::Job &job, cudaStream_t stream);
    int run_from_host(const twiddle::Job &job);
    void start_piece(const twiddle::Job &job, const std::vector<bool> &staged, Slot &slot,
                     uint8_t *memory);
    void enqueue(const twiddle::Job &job, size_t count, const std::vector<twiddle::Rows> &columns,
                 uint8_t *workspace, cudaStream_t stream) const;
    static void reserve_pinned(Slot &slot, size_t bytes);
    void clean_up(const twiddle::Job &job, cudaStream_t stream, int code);

    std::mutex lock_;
    int device_ = -1;
    uint8_t *memory_ = nullptr, *tables_ = nullptr;
    size_t memory_bytes_ = 0;
    cudaEvent_t idle_ = nullptr; // after the last call's work
    Slot slots_[SLOTS];
};
