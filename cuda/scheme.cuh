// ML-KEM's and Kyber's operations as sequences of kernels. All that they take is on the device.
#pragma once

#include "parameters.cuh"

namespace twiddle {

struct Algorithm : Parameters {
    explicit Algorithm(int number); // a TWIDDLE_CUDA_* constant

    bool kyber;
    size_t matrix_bytes = size_t{POLY_BYTES} * k * k;

    // An item's share of the workspace. The secrets of all items come first.
    size_t secret_bytes() const;
};

// The parts of a key. Those that it lacks have no base, and are computed if they are needed.
struct Keys {
    Rows ek, secret, hash, z, matrix;

    static Keys of_ek(Rows ek);
    static Keys of_dk(const Algorithm &algorithm, Rows dk);
};

// Where a status is null, there is no check. The others must start as 0.
class Scheme {
  public:
    // `workspace` has secret_bytes for each item, then matrix_bytes for each unless the keys have
    // their matrix, and then for validate_dk, a ciphertext for each.
    Scheme(const Algorithm &algorithm, const Batch &batch, uint8_t *workspace);

    void keygen(Rows ek, Rows dk, Rows seeds) const;
    void encaps(int *status, Rows ct, Rows ss, Keys keys, Rows coins) const;
    void decaps(int *status, Rows ss, Rows ct, Keys keys) const;
    void check_ek(int *status, const Keys &keys) const;
    void check_dk(int *status, const Keys &keys) const;
    void validate_dk(int *status, Keys keys) const;

    // Copies one key into the memory of `keys`, checks it, and writes the parts that it lacks.
    void make_resident(int *status, const Keys &keys, Rows source) const;

  private:
    Digest key_hash(Rows out, const Keys &keys) const;
    Rows matrix_of(const Keys &keys) const;
    void sample_noise(unsigned first_kind, unsigned second_kind) const;
    void encrypt(Rows ct, const Keys &keys, Rows message, Rows rejected, const int *status) const;

    const Algorithm &algorithm_;
    Batch batch_;
    Rows secrets_, matrix_;
};

} // namespace twiddle
