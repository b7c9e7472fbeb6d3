// The functions of <twiddle/cuda.h>, each as a Job.
#include <cstdio>
#include <memory>

#include "context.cuh"
#include "scheme.cuh"

using namespace twiddle;

// Its memory is the key, 32 bytes for the hash of a public one, and the matrix.
struct twiddle_cuda_key {
    twiddle_cuda *gpu;
    Algorithm algorithm;
    uint8_t *memory;
    size_t bytes;
    Keys keys;
};

namespace {

thread_local char last_error[200] = "";

using Columns = const std::vector<Rows> &;
using Operation = std::function<void(const Scheme &, Columns)>;

Column input(const void *data, size_t width, bool secret = false) {
    return {Column::IN, data, width, secret};
}

Column output(const void *data, size_t width, bool secret = false) {
    return {Column::OUT, data, width, secret};
}

Column statuses(const int *status) {
    return {Column::STATUS, status, sizeof(int), false};
}

// Randomness that the caller gives, or with `drawn`, does not.
Column randomness(const uint8_t *data, size_t width, bool drawn) {
    return {drawn ? Column::DRAWN : Column::IN, data, width, true};
}

int *as_status(Rows rows) {
    return reinterpret_cast<int *>(rows.base);
}

int run(twiddle_cuda *gpu, cudaStream_t stream, const Algorithm &algorithm, size_t n,
        std::vector<Column> columns, size_t public_bytes, const Operation &operation) {
    require(gpu != nullptr, "the twiddle_cuda is NULL");
    const auto work = [&](const Batch &batch, Columns rows, uint8_t *workspace) {
        operation(Scheme(algorithm, batch, workspace), rows);
    };
    const size_t secret_bytes = algorithm.secret_bytes();
    return gpu->run({n, std::move(columns), secret_bytes + public_bytes, secret_bytes, work},
                    stream);
}

int keypair(twiddle_cuda *gpu, cudaStream_t stream, int alg, size_t n, uint8_t *ek, uint8_t *dk,
            const uint8_t *seeds, bool drawn) {
    return reporting([&] {
        const Algorithm a(alg);
        return run(
            gpu, stream, a, n,
            {output(ek, a.ek_bytes), output(dk, a.dk_bytes, true), randomness(seeds, 64, drawn)},
            a.matrix_bytes, [](const Scheme &s, Columns c) { s.keygen(c[0], c[1], c[2]); });
    });
}

int encaps(twiddle_cuda *gpu, cudaStream_t stream, int alg, size_t n, int *status, uint8_t *ct,
           uint8_t *ss, const uint8_t *ek, const uint8_t *coins, bool drawn) {
    return reporting([&] {
        const Algorithm a(alg);
        return run(gpu, stream, a, n,
                   {statuses(status), output(ct, a.ct_bytes), output(ss, SYM_BYTES, true),
                    input(ek, a.ek_bytes), randomness(coins, SYM_BYTES, drawn)},
                   a.matrix_bytes, [](const Scheme &s, Columns c) {
                       s.encaps(as_status(c[0]), c[1], c[2], Keys::of_ek(c[3]), c[4]);
                   });
    });
}

int decaps(twiddle_cuda *gpu, cudaStream_t stream, int alg, size_t n, int *status, uint8_t *ss,
           const uint8_t *ct, const uint8_t *dk, bool checked) {
    return reporting([&] {
        const Algorithm a(alg);
        std::vector<Column> columns = {output(ss, SYM_BYTES, true), input(ct, a.ct_bytes),
                                       input(dk, a.dk_bytes, true)};
        if (checked) {
            columns.push_back(statuses(status));
        }
        return run(gpu, stream, a, n, columns, a.matrix_bytes, [&](const Scheme &s, Columns c) {
            s.decaps(checked ? as_status(c[3]) : nullptr, c[0], c[1], Keys::of_dk(a, c[2]));
        });
    });
}

enum class Check { EK, DK, PAIRWISE };

int check_keys(twiddle_cuda *gpu, cudaStream_t stream, int alg, size_t n, int *status,
               const uint8_t *keys, Check which) {
    return reporting([&] {
        const Algorithm a(alg);
        require(!a.kyber, "Kyber has no check on its keys");
        const Column key =
            which == Check::EK ? input(keys, a.ek_bytes) : input(keys, a.dk_bytes, true);
        const size_t room = which == Check::PAIRWISE ? a.matrix_bytes + a.ct_bytes : 0;
        return run(gpu, stream, a, n, {statuses(status), key}, room,
                   [&](const Scheme &s, Columns c) {
                       if (which == Check::EK) {
                           s.check_ek(as_status(c[0]), Keys::of_ek(c[1]));
                       } else if (which == Check::DK) {
                           s.check_dk(as_status(c[0]), Keys::of_dk(a, c[1]));
                       } else {
                           s.validate_dk(as_status(c[0]), Keys::of_dk(a, c[1]));
                       }
                   });
    });
}

int load_key(twiddle_cuda *gpu, twiddle_cuda_key **out, int alg, const uint8_t *bytes,
             bool secret) {
    std::unique_ptr<twiddle_cuda_key> key;
    const int result = reporting([&] {
        require(gpu != nullptr && out != nullptr, "a pointer is NULL");
        *out = nullptr;
        const Algorithm a(alg);
        const size_t size = secret ? a.dk_bytes : a.ek_bytes;
        key = std::make_unique<twiddle_cuda_key>(
            twiddle_cuda_key{gpu, a, nullptr, size + SYM_BYTES + a.matrix_bytes, {}});
        gpu->exclusively([&] { key->memory = gpu->allocate(key->bytes); });
        const Rows memory = {key->memory, 0};
        Keys &keys = key->keys = secret ? Keys::of_dk(a, memory) : Keys::of_ek(memory);
        keys.hash = secret ? keys.hash : memory + size;
        keys.matrix = memory + size + SYM_BYTES;
        return run(
            gpu, TWIDDLE_CUDA_HOST, a, 1, {statuses(nullptr), input(bytes, size, secret)}, 0,
            [&](const Scheme &s, Columns c) { s.make_resident(as_status(c[0]), keys, c[1]); });
    });
    if (result == 0) {
        *out = key.release();
    } else if (key && key->memory != nullptr) {
        try {
            gpu->exclusively([&] { gpu->free(key->memory, key->bytes); });
        } catch (const Failure &) {
            return result; // the first failure is the one to report
        }
    }
    return result;
}

const Algorithm &algorithm_of(const twiddle_cuda_key *key, bool secret) {
    if (key == nullptr || secret != (key->keys.secret.base != nullptr)) {
        throw Failure(TWIDDLE_ERR_UNPREPARED, "the key is NULL, or of the other kind");
    }
    return key->algorithm;
}

int encaps_resident(const twiddle_cuda_key *key, cudaStream_t stream, size_t n, uint8_t *ct,
                    uint8_t *ss, const uint8_t *coins, bool drawn) {
    return reporting([&] {
        const Algorithm &a = algorithm_of(key, false);
        return run(
            key->gpu, stream, a, n,
            {output(ct, a.ct_bytes), output(ss, SYM_BYTES, true),
             randomness(coins, SYM_BYTES, drawn)},
            0, [&](const Scheme &s, Columns c) { s.encaps(nullptr, c[0], c[1], key->keys, c[2]); });
    });
}

int transform(twiddle_cuda *gpu, cudaStream_t stream, int method, size_t n, int16_t *out,
              const int16_t *in, bool inverse) {
    return reporting([&] {
        require(gpu != nullptr, "the twiddle_cuda is NULL");
        require(method >= 0 && method < (inverse ? 1 : 2) * TWIDDLE_CUDA_SMALL,
                "there is no such method for this transform");
        const auto work = [&](const Batch &batch, Columns c, uint8_t *) {
            run_transform(batch, c[0].base, c[1].base, method, inverse);
        };
        return gpu->run(
            {n, {output(out, POLY_BYTES, true), input(in, POLY_BYTES, true)}, 0, 0, work}, stream);
    });
}

} // namespace

int twiddle::report(int code, const char *cause) {
    (void)std::snprintf(last_error, sizeof last_error, "%s", cause);
    return code;
}

const char *twiddle_cuda_error(void) {
    return last_error;
}

int twiddle_cuda_open(twiddle_cuda **gpu, int device, size_t memory_bytes) {
    return reporting([&] {
        require(gpu != nullptr, "a pointer is NULL");
        *gpu = nullptr;
        auto made = std::make_unique<twiddle_cuda>();
        try {
            made->open(device, memory_bytes);
        } catch (...) {
            (void)!twiddle_cuda_close(made.release()); // the first failure is the one to report
            throw;
        }
        *gpu = made.release();
        return 0;
    });
}

int twiddle_cuda_close(twiddle_cuda *gpu) {
    const std::unique_ptr<twiddle_cuda> owned(gpu);
    return reporting([&] {
        if (gpu != nullptr) {
            gpu->close();
        }
        return 0;
    });
}

int twiddle_cuda_keypair(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                         uint8_t *ek, uint8_t *dk) {
    return keypair(gpu, stream, alg, n, ek, dk, nullptr, true);
}

int twiddle_cuda_keypair_derand(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                                uint8_t *ek, uint8_t *dk, const uint8_t *seeds) {
    return keypair(gpu, stream, alg, n, ek, dk, seeds, false);
}

int twiddle_cuda_encaps(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                        int *status, uint8_t *ct, uint8_t *ss, const uint8_t *ek) {
    return encaps(gpu, stream, alg, n, status, ct, ss, ek, nullptr, true);
}

int twiddle_cuda_encaps_derand(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                               int *status, uint8_t *ct, uint8_t *ss, const uint8_t *ek,
                               const uint8_t *coins) {
    return encaps(gpu, stream, alg, n, status, ct, ss, ek, coins, false);
}

int twiddle_cuda_decaps(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                        int *status, uint8_t *ss, const uint8_t *ct, const uint8_t *dk) {
    return decaps(gpu, stream, alg, n, status, ss, ct, dk, true);
}

int twiddle_cuda_decaps_prechecked(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                                   uint8_t *ss, const uint8_t *ct, const uint8_t *dk) {
    return decaps(gpu, stream, alg, n, nullptr, ss, ct, dk, false);
}

int twiddle_cuda_check_ek(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                          int *status, const uint8_t *ek) {
    return check_keys(gpu, stream, alg, n, status, ek, Check::EK);
}

int twiddle_cuda_check_dk(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                          int *status, const uint8_t *dk) {
    return check_keys(gpu, stream, alg, n, status, dk, Check::DK);
}

int twiddle_cuda_validate_dk(twiddle_cuda *gpu, twiddle_cuda_stream stream, int alg, size_t n,
                             int *status, const uint8_t *dk) {
    return check_keys(gpu, stream, alg, n, status, dk, Check::PAIRWISE);
}

int twiddle_cuda_load_public(twiddle_cuda *gpu, twiddle_cuda_key **key, int alg,
                             const uint8_t *ek) {
    return load_key(gpu, key, alg, ek, false);
}

int twiddle_cuda_load_private(twiddle_cuda *gpu, twiddle_cuda_key **key, int alg,
                              const uint8_t *dk) {
    return load_key(gpu, key, alg, dk, true);
}

int twiddle_cuda_free_key(twiddle_cuda_key *key) {
    const std::unique_ptr<twiddle_cuda_key> owned(key);
    return reporting([&] {
        if (key != nullptr) {
            key->gpu->exclusively([&] { key->gpu->free(key->memory, key->bytes); });
        }
        return 0;
    });
}

int twiddle_cuda_encaps_resident(const twiddle_cuda_key *key, twiddle_cuda_stream stream, size_t n,
                                 uint8_t *ct, uint8_t *ss) {
    return encaps_resident(key, stream, n, ct, ss, nullptr, true);
}

int twiddle_cuda_encaps_resident_derand(const twiddle_cuda_key *key, twiddle_cuda_stream stream,
                                        size_t n, uint8_t *ct, uint8_t *ss, const uint8_t *coins) {
    return encaps_resident(key, stream, n, ct, ss, coins, false);
}

int twiddle_cuda_decaps_resident(const twiddle_cuda_key *key, twiddle_cuda_stream stream, size_t n,
                                 uint8_t *ss, const uint8_t *ct) {
    return reporting([&] {
        const Algorithm &a = algorithm_of(key, true);
        return run(key->gpu, stream, a, n, {output(ss, SYM_BYTES, true), input(ct, a.ct_bytes)}, 0,
                   [&](const Scheme &s, Columns c) { s.decaps(nullptr, c[0], c[1], key->keys); });
    });
}

int twiddle_cuda_ntt(twiddle_cuda *gpu, twiddle_cuda_stream stream, int method, size_t n,
                     int16_t *out, const int16_t *in) {
    return transform(gpu, stream, method, n, out, in, false);
}

int twiddle_cuda_intt(twiddle_cuda *gpu, twiddle_cuda_stream stream, int method, size_t n,
                      int16_t *out, const int16_t *in) {
    return transform(gpu, stream, method, n, out, in, true);
}
