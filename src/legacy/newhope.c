#include "newhope.h"

#include "digest.h"
#include "fields.h"
#include "secret.h"
#include "twiddle/common.h"

enum {
    RUN = 64,       /* coefficients that are sampled from one hash */
    WIDTH = 14,     /* bits of a packed coefficient */
    NOISE_BITS = 8, /* on each side of a binomial sample */
    HALF_Q = NEWHOPE_Q / 2,
};

/* The byte that starts a hash's input. */
enum { DOMAIN_SEEDS = 0x01, DOMAIN_COINS = 0x04, DOMAIN_G = 0x08 };

static size_t poly_bytes(size_t n) {
    return (n >> 3) * WIDTH;
}

/* SHAKE256 of a domain byte and at most 64 more. */
static void hash_in_domain(uint8_t *out, size_t words, uint8_t domain, const uint8_t *in,
                           size_t size) {
    _Alignas(4) uint8_t input[1 + 2 * SYM_BYTES];
    input[0] = domain;
    copy_secret(input + 1, in, size);
    keccak_digest(out, words, SHAKE256_RATE, SHAKE_SUFFIX, input, input + HEAD_BYTES,
                  size + 1 - HEAD_BYTES, 0);
    twiddle_wipe(input, sizeof input);
}

static void hash(cca_role role, uint8_t *out, const uint8_t *in, size_t size) {
    if (role == CCA_PRE) {
        hash_in_domain(out, SYM_WORDS, DOMAIN_COINS, in, size);
    } else if (role == CCA_G) {
        hash_in_domain(out, 3 * SYM_WORDS, DOMAIN_G, in, size);
    } else {
        keccak_digest(out, SYM_WORDS, SHAKE256_RATE, SHAKE_SUFFIX, in, in + HEAD_BYTES,
                      size - HEAD_BYTES, 0);
    }
}

/* One block is nearly always enough for a run. */
__attribute__((noinline)) void newhope_uniform(int16_t *p, size_t n, const uint8_t rho[SYM_BYTES]) {
    _Alignas(4) uint8_t bytes[8 * SHAKE128_RATE];
    for (size_t run = 0; run < n / RUN; run++) {
        const uint8_t label = (uint8_t)run;
        const int16_t *end = p + RUN;
        for (size_t block = 0; p != end; block++) {
            keccak_digest(bytes, SHAKE128_RATE, SHAKE128_RATE, SHAKE_SUFFIX, rho, &label, 1, block);
#pragma GCC unroll 12
            for (size_t i = 0; i < sizeof bytes; i += 2) {
                const uint32_t candidate = bytes[i] | (uint32_t)bytes[i + 1] << 8;
                *p = (int16_t)candidate;
                if (candidate < 5 * NEWHOPE_Q && ++p == end) {
                    break;
                }
            }
        }
    }
}

__attribute__((noinline)) void newhope_noise(int16_t *p, size_t n, const uint8_t seed[SYM_BYTES],
                                             uint8_t nonce) {
    _Alignas(4) uint8_t bytes[2 * RUN + 4];
    for (size_t run = 0; run < n / RUN; run++, p += RUN) {
        const uint8_t label[2] = {nonce, (uint8_t)run};
        keccak_digest(bytes, 2 * RUN / 8, SHAKE256_RATE, SHAKE_SUFFIX, seed, label, sizeof label,
                      0);
        binomial_sample(p, bytes, RUN, NOISE_BITS);
    }
    twiddle_wipe(bytes, sizeof bytes);
}

/* Leaves the transformed secret at `secret`, and after it a·secret + error. A third polynomial is
 * scratch. Noise counts as being in bit-reversed order already. */
static void share(int16_t *secret, size_t n, const uint8_t *rho, const uint8_t *seed) {
    int16_t *scratch = secret + 2 * n;
    for (uint8_t nonce = 0; nonce < 2; nonce++) {
        newhope_noise(scratch, n, seed, nonce);
        newhope_lift(scratch, n);
        newhope_forward(secret + nonce * n, scratch, n);
    }
    newhope_uniform(scratch, n, rho);
    newhope_add_product(secret + n, scratch, secret, n);
}

/* Replaces the first polynomial by the inverse transform of its product with a packed one. */
static void multiply(int16_t *first, size_t n, const uint8_t *packed) {
    int16_t *sum = first + n;
    int16_t *scratch = sum + n;
    fields_unpack(scratch, packed, n, WIDTH);
    twiddle_wipe(sum, n * sizeof *sum);
    newhope_add_product(sum, scratch, first, n);
    newhope_reverse(scratch, sum, n);
    newhope_inverse(first, scratch, n);
}

static void generate(const cca_params *p, void *memory, uint8_t *ek, uint8_t *secret,
                     const uint8_t *seed) {
    const size_t n = p->dimension;
    int16_t *polys = memory;
    _Alignas(4) uint8_t seeds[2 * SYM_BYTES]; /* rho ‖ sigma */
    hash_in_domain(seeds, 2 * SYM_WORDS, DOMAIN_SEEDS, seed, SYM_BYTES);
    twiddle_declassify(seeds, SYM_BYTES);
    share(polys, n, seeds, seeds + SYM_BYTES);
    fields_pack(secret, polys, n, WIDTH);
    fields_pack(ek, polys + n, n, WIDTH);
    copy_bytes(ek + poly_bytes(n), seeds, SYM_BYTES);
    twiddle_wipe(seeds, sizeof seeds);
}

/* floor((8v + (q-1)/2) / q) mod 8, for v below 3q. The whole turns overflow away. */
static int16_t compress(uint32_t v) {
    enum { RECIPROCAL = 349497, ROUNDING = 268413613 }; /* 2^32/q and 2^28·(q-1)/q, rounded up */
    enum { KEPT_BITS = 3 };
    return (int16_t)((v * opaque(RECIPROCAL) + ROUNDING) >> (32 - KEPT_BITS));
}

static void encrypt(const cca_params *p, void *memory, uint8_t *ct, const uint8_t *ek,
                    const uint8_t m[SYM_BYTES], const uint8_t coins[SYM_BYTES]) {
    const size_t n = p->dimension;
    int16_t *v = memory;
    int16_t *error = v + n;
    share(v, n, ek + poly_bytes(n), coins);
    fields_pack(ct, v + n, n, WIDTH);
    multiply(v, n, ek);
    newhope_noise(error, n, coins, 2); /* `share` took the nonces 0 and 1 */
    for (size_t i = 0; i < N; i++) {
        const uint32_t raised = NEWHOPE_Q + opaque(m[i >> 3] >> (i & 7) & 1U) * HALF_Q;
        for (size_t j = i; j < n; j += N) {
            v[j] = compress((uint32_t)(v[j] + error[j]) + raised);
        }
    }
    fields_pack(ct + poly_bytes(n), v, n, p->text_bits);
}

static void decrypt(const cca_params *p, void *memory, uint8_t m[SYM_BYTES], const uint8_t *ct,
                    const uint8_t *secret) {
    const size_t n = p->dimension;
    int16_t *w = memory;
    int16_t *text = w + n;
    fields_unpack(w, secret, n, WIDTH);
    multiply(w, n, ct);
    fields_unpack(text, ct + poly_bytes(n), n, p->text_bits);
    for (size_t i = 0; i < N; i++) {
        int32_t distance = 0;
        for (size_t j = i; j < n; j += N) {
            int32_t x = w[j] - ((text[j] * NEWHOPE_Q + 4) >> 3);
            x += (negative_mask(x) & NEWHOPE_Q) - HALF_Q;
            const int32_t sign = negative_mask(x);
            distance += (x ^ sign) - sign;
        }
        w[i] = (int16_t)negative_mask(distance - (int32_t)(n * NEWHOPE_Q >> 10));
    }
    fields_pack(m, w, N, 1);
}

const cca_scheme newhope_scheme = {
    .hash = hash,
    .generate = generate,
    .encrypt = encrypt,
    .decrypt = decrypt,
    .confirmation_bytes = SYM_BYTES,
};
