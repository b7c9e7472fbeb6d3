// Every kernel against the host library, and the transforms against their definition.
#include <algorithm>

#include "support.cuh"

namespace {

constexpr int FIELD = 3329;

// The host library's results for n items. The middle one has bad keys, where keys are checked, and
// every third ciphertext is damaged.
struct Expected {
    Expected(const Reference &r, size_t n)
        : seeds(arbitrary(64 * n, n)), coins(arbitrary(32 * n, n + 1)), ek(r.ek * n), dk(r.dk * n),
          ct(r.ct * n), sent(32 * n), received(32 * n), encaps_status(n), decaps_status(n) {
        for (size_t i = 0; i < n; i++) {
            succeeds(r.keypair(&ek[r.ek * i], &dk[r.dk * i], &seeds[64 * i]));
        }
        given_ek = ek;
        given_dk = dk;
        if (n > 2) {
            given_ek[r.ek * (n / 2 + 1) - 33] = 0xFF;
            given_dk[r.dk * (n / 2 + 1) - 33] ^= 1;
        }
        for (size_t i = 0; i < n; i++) {
            encaps_status[i] =
                r.encaps(&ct[r.ct * i], &sent[32 * i], &given_ek[r.ek * i], &coins[32 * i]);
        }
        given_ct = ct;
        for (size_t i = 0; i < n; i++) {
            given_ct[r.ct * i + 37 * i % r.ct] ^= i % 3 == 2 ? 1 : 0;
            decaps_status[i] =
                r.decaps(&received[32 * i], &given_ct[r.ct * i], &given_dk[r.dk * i]);
        }
    }

    Bytes seeds, coins, ek, dk, ct, sent, received, given_ek, given_dk, given_ct;
    std::vector<int> encaps_status, decaps_status;
};

// The host's form returns the first failure.
void expect_statuses(int result, const Array &status, const std::vector<int> &expected, Place place,
                     const std::string &what) {
    const auto failed =
        std::find_if(expected.begin(), expected.end(), [](int s) { return s != 0; });
    if (place == Place::DEVICE_MEMORY || failed == expected.end() || result != *failed) {
        succeeds(result);
        expect(place == Place::DEVICE_MEMORY || failed == expected.end(), what + " hid a failure");
    }
    const auto *bytes = reinterpret_cast<const uint8_t *>(expected.data());
    expect(status.content() == Bytes(bytes, bytes + sizeof(int) * expected.size()),
           what + " gave a wrong status");
}

void check_batch(twiddle_cuda *gpu, const Reference &r, size_t n, Place place,
                 const std::string &what) {
    const Expected e(r, n);
    auto *const stream = stream_for(place);
    const Array ek(place, r.ek * n), dk(place, r.dk * n), ct(place, r.ct * n), ss(place, 32 * n);
    const Array seeds(place, e.seeds), coins(place, e.coins), given_ek(place, e.given_ek);
    const Array given_dk(place, e.given_dk), given_ct(place, e.given_ct);
    const Array status(place == Place::PAGEABLE ? Place::PINNED : place, sizeof(int) * n);
    int *const codes = status.as<int>();

    succeeds(twiddle_cuda_keypair_derand(gpu, stream, r.alg, n, ek, dk, seeds));
    expect(ek.content() == e.ek && dk.content() == e.dk, "keygen of " + what + " is wrong");
    expect_statuses(
        twiddle_cuda_encaps_derand(gpu, stream, r.alg, n, codes, ct, ss, given_ek, coins), status,
        e.encaps_status, place, "encaps of " + what);
    expect(ct.content() == e.ct && ss.content() == e.sent, "encaps of " + what + " is wrong");
    expect_statuses(twiddle_cuda_decaps(gpu, stream, r.alg, n, codes, ss, given_ct, given_dk),
                    status, e.decaps_status, place, "decaps of " + what);
    expect(ss.content() == e.received, "decaps of " + what + " is wrong");

    if (r.alg < TWIDDLE_CUDA_KYBER512 && n > 2 && n <= 33) {
        Bytes damaged = e.given_dk;
        std::vector<int> verdicts = e.decaps_status;
        damaged[r.dk * (n - 1) + 1] ^= 0x40;
        verdicts[n - 1] = TWIDDLE_ERR_PAIRWISE;
        expect_statuses(
            twiddle_cuda_validate_dk(gpu, stream, r.alg, n, codes, Array(place, damaged)), status,
            verdicts, place, "validate_dk of " + what);
    }
}

// With the system's randomness, and with keys that stay on the device.
void check_resident(twiddle_cuda *gpu, const Reference &r, size_t n, Place place,
                    const std::string &what) {
    auto *const stream = stream_for(place);
    const Array ek(place, r.ek), dk(place, r.dk), ct(place, r.ct * n), sent(place, 32 * n),
        received(place, 32 * n);
    succeeds(twiddle_cuda_keypair(gpu, stream, r.alg, 1, ek, dk));
    const Bytes private_bytes = dk.content();
    twiddle_cuda_key *public_key = nullptr, *private_key = nullptr;
    succeeds(twiddle_cuda_load_public(gpu, &public_key, r.alg, ek.content().data()));
    succeeds(twiddle_cuda_load_private(gpu, &private_key, r.alg, private_bytes.data()));
    succeeds(twiddle_cuda_encaps_resident(public_key, stream, n, ct, sent));
    succeeds(twiddle_cuda_decaps_resident(private_key, stream, n, received, ct));
    succeeds(twiddle_cuda_free_key(public_key));
    succeeds(twiddle_cuda_free_key(private_key));
    const Bytes cts = ct.content();
    Bytes expected(32 * n);
    for (size_t i = 0; i < n; i++) {
        succeeds(r.decaps(&expected[32 * i], &cts[r.ct * i], private_bytes.data()));
    }
    expect(sent.content() == expected && received.content() == expected,
           "a resident key of " + what + " is wrong");
    expect(n < 2 || !std::equal(&expected[0], &expected[32], &expected[32]),
           "coins were used twice");
}

using Coefficients = std::vector<int16_t>;

Coefficients defined_ntt(const Coefficients &in) {
    Coefficients out(in.size());
    for (size_t pair = 0; pair < 128; pair++) {
        size_t exponent = 1;
        for (size_t bit = 0; bit < 7; bit++) {
            exponent += (pair >> bit & 1) << (7 - bit);
        }
        int gamma = 1;
        for (size_t i = 0; i < exponent; i++) {
            gamma = gamma * 17 % FIELD;
        }
        for (size_t first = 0; first < in.size(); first += first % 2 == 0 ? 1 : 255) {
            int sum = 0;
            for (size_t j = 128; j-- > 0;) {
                sum = (sum * gamma + in[first + 2 * j] + FIELD) % FIELD;
            }
            out[first + 2 * pair] = static_cast<int16_t>(sum);
        }
    }
    return out;
}

Bytes as_bytes(const Coefficients &values) {
    const auto *bytes = reinterpret_cast<const uint8_t *>(values.data());
    return {bytes, bytes + 2 * values.size()};
}

// The first two polynomials are at the ends of the range.
Coefficients inputs(size_t n, int least, int most) {
    const Bytes bytes = arbitrary(512 * n, n);
    Coefficients values(256 * n);
    for (size_t i = 0; i < values.size(); i++) {
        const int any = least + (bytes[2 * i] | bytes[2 * i + 1] << 8) % (most - least + 1);
        values[i] = static_cast<int16_t>(i < 256 ? most : i < 512 ? least : any);
    }
    return values;
}

void check_transforms(twiddle_cuda *gpu, size_t n, Place place) {
    const Place where = place == Place::PAGEABLE ? Place::PINNED : place;
    const Coefficients wide = inputs(n, 0, 4095), small = inputs(n, -7, 7);
    const Array wide_in(where, as_bytes(wide)), small_in(where, as_bytes(small));
    const Bytes wide_out = as_bytes(defined_ntt(wide)), small_out = as_bytes(defined_ntt(small));
    Bytes first_inverse;
    for (int method = 0; method < 2 * TWIDDLE_CUDA_SMALL; method++) {
        const std::string what = " by method " + std::to_string(method) + " is wrong";
        const bool is_small = method >= TWIDDLE_CUDA_SMALL;
        const Array out(where, 512 * n);
        const int16_t *in = (is_small ? small_in : wide_in).as<int16_t>();
        succeeds(twiddle_cuda_ntt(gpu, stream_for(where), method, n, out.as<int16_t>(), in));
        expect(out.content() == (is_small ? small_out : wide_out), "the NTT" + what);
        if (!is_small) {
            succeeds(twiddle_cuda_intt(gpu, stream_for(where), method, n, out.as<int16_t>(), in));
            first_inverse = method == 0 ? out.content() : first_inverse;
            expect(out.content() == first_inverse, "the inverse" + what);
        }
    }
    Coefficients inverse(wide.size()), residues = wide;
    std::copy(first_inverse.begin(), first_inverse.end(),
              reinterpret_cast<uint8_t *>(inverse.data()));
    for (int16_t &each : residues) {
        each = static_cast<int16_t>(each % FIELD);
    }
    const bool reduced =
        std::all_of(inverse.begin(), inverse.end(), [](int x) { return x >= 0 && x < FIELD; });
    expect(reduced && defined_ntt(inverse) == residues, "the inverse is wrong");
}

} // namespace

void check_answers(twiddle_cuda *gpu, const std::vector<size_t> &sizes, Place place) {
    for (const size_t n : sizes) {
        for (const Reference &r : REFERENCES) {
            const std::string what = std::string(r.name) + " for " + std::to_string(n) + " items";
            check_batch(gpu, r, n, place, what);
            check_resident(gpu, r, std::min<size_t>(n, 33), place, what);
        }
        check_transforms(gpu, std::min<size_t>(n, 257), place);
    }
}
