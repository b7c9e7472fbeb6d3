// Throughput and latency by batch size. Under emulation it runs each once, and gives no figure.
#include <chrono>
#include <cstdio>
#include <functional>
#include <utility>

#include "support.cuh"

namespace {

const std::vector<size_t> &batch_sizes() {
    static const std::vector<size_t> on_gpu = {1, 256, 4096, 32768, 131072}, emulated = {1};
    return twiddle::EMULATED ? emulated : on_gpu;
}

// Lines are held back until their answers have been checked.
std::string &unchecked() {
    static std::string text;
    return text;
}

// Adds a line: for each size, the least time of a call that is waited for.
void time_line(const std::string &name, const std::function<int(size_t)> &call) {
    using Clock = std::chrono::steady_clock;
    std::string &text = unchecked();
    text += name + std::string(52 - name.size(), ' ');
    for (const size_t n : batch_sizes()) {
        std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
        const int runs = twiddle::EMULATED ? 1 : n < 10000 ? 30 : 5;
        for (int run = 0; run < runs; run++) {
            const auto start = Clock::now();
            succeeds(call(n));
            succeeds(cudaStreamSynchronize(nullptr));
            best = std::min<decltype(best)>(best, Clock::now() - start);
        }
        if (twiddle::EMULATED) {
            text += " not timed";
        } else {
            char cell[40];
            (void)std::snprintf(cell, sizeof cell, " %8.2f %8.1f",
                                static_cast<double>(n) / best.count(), best.count());
            text += cell;
        }
    }
    text += '\n';
}

std::string labelled(const std::string &name, Place place) {
    return name + (place == Place::DEVICE_MEMORY ? "" : ", with copies");
}

void time_transforms(twiddle_cuda *gpu, Place place) {
    const char *const schemes[] = {"3-phase", "2-phase", "scanning", "butterfly"};
    Bytes values = arbitrary(512 * batch_sizes().back(), 2), expected[2];
    for (size_t i = 0; i < values.size(); i++) {
        values[i] &= i % 2 == 0 ? 7 : 0; // so that they suit every method
    }
    const Array in(place, values), out(place, 512 * batch_sizes().back());
    for (int method = 0; method < 2 * TWIDDLE_CUDA_SMALL; method++) {
        if (method % 4 == TWIDDLE_CUDA_BUTTERFLY && method != TWIDDLE_CUDA_BUTTERFLY) {
            continue;
        }
        const bool small = (method & TWIDDLE_CUDA_SMALL) != 0;
        const std::string name = std::string(schemes[method % 4]) +
                                 ((method & TWIDDLE_CUDA_KARATSUBA) != 0 ? ", Karatsuba" : "") +
                                 (small ? ", small" : "");
        for (auto *const transform : {twiddle_cuda_ntt, twiddle_cuda_intt}) {
            const bool forward = transform == twiddle_cuda_ntt;
            if (forward || !small) {
                time_line(labelled((forward ? "ntt " : "intt ") + name, place), [&](size_t n) {
                    return transform(gpu, stream_for(place), method, n, out.as<int16_t>(),
                                     in.as<int16_t>());
                });
                Bytes &first = expected[forward];
                first = method == 0 ? out.content() : first;
                expect(out.content() == first, "the timed transforms disagree");
            }
        }
    }
}

void time_operations(twiddle_cuda *gpu, const Reference &r, Place place) {
    const size_t most = batch_sizes().back();
    auto *const stream = stream_for(place);
    const Bytes random = arbitrary(64 * most, 1);
    const Array seeds(place, random), ek(place, r.ek * most), dk(place, r.dk * most),
        ct(place, r.ct * most);
    const Array sent(place, 32 * most), received(place, 32 * most),
        status(place, sizeof(int) * most);
    const auto line = [&](const char *op, const std::function<int(size_t)> &call) {
        time_line(labelled(std::string(r.name) + " " + op, place), call);
    };
    line("keygen", [&](size_t n) {
        return twiddle_cuda_keypair_derand(gpu, stream, r.alg, n, ek, dk, seeds);
    });
    line("encaps", [&](size_t n) {
        return twiddle_cuda_encaps_derand(gpu, stream, r.alg, n, status.as<int>(), ct, sent, ek,
                                          seeds);
    });
    line("decaps", [&](size_t n) {
        return twiddle_cuda_decaps(gpu, stream, r.alg, n, status.as<int>(), received, ct, dk);
    });
    expect(sent.content() == received.content() && status.content() == Bytes(sizeof(int) * most),
           "the timed calls gave a wrong answer");

    Bytes public_bytes(r.ek), private_bytes(r.dk);
    succeeds(r.keypair(public_bytes.data(), private_bytes.data(), random.data()));
    twiddle_cuda_key *public_key = nullptr, *private_key = nullptr;
    succeeds(twiddle_cuda_load_public(gpu, &public_key, r.alg, public_bytes.data()));
    succeeds(twiddle_cuda_load_private(gpu, &private_key, r.alg, private_bytes.data()));
    line("encaps, resident key", [&](size_t n) {
        return twiddle_cuda_encaps_resident_derand(public_key, stream, n, ct, sent, seeds);
    });
    line("decaps, resident key", [&](size_t n) {
        return twiddle_cuda_decaps_resident(private_key, stream, n, received, ct);
    });
    expect(sent.content() == received.content(), "the timed calls gave a wrong answer");
    succeeds(twiddle_cuda_free_key(public_key));
    succeeds(twiddle_cuda_free_key(private_key));
}

} // namespace

void print_speeds(twiddle_cuda *gpu) {
    std::printf("\nFor each batch size, millions a second, and the microseconds of one call. "
                "Timed, with all\n"
                "checks and wiping, given randomness, and copies to and from pinned memory.\n%52s",
                "");
    for (const size_t n : batch_sizes()) {
        std::printf(" %17zu", n);
    }
    std::printf("\n");
    for (const Place place : {Place::DEVICE_MEMORY, Place::PINNED}) {
        time_transforms(gpu, place);
        for (const Reference &r : REFERENCES) {
            time_operations(gpu, r, place);
        }
        std::printf("%s", std::exchange(unchecked(), "").c_str());
    }
}
