/* The steps of the streaming schedule: all that hashes. No Keccak state outlives a step. */
#ifndef TWIDDLE_STEPS_H
#define TWIDDLE_STEPS_H

#include "backend.h"
#include "transform.h"

/* H, G or J of head ‖ body. */
#define step_hash BACKEND(step_hash)
void step_hash(hash_role role, uint8_t *out, const uint8_t head[SYM_BYTES], const uint8_t *body,
               size_t size);

/* Adds SamplePolyCBD_eta(PRF_eta(seed, nonce)) to `p`. */
#define step_add_noise BACKEND(step_add_noise)
void step_add_noise(poly *p, const uint8_t seed[SYM_BYTES], uint8_t nonce, size_t eta);

/* ByteEncode_12(SampleNTT(rho ‖ x ‖ y)). Entry (i, j) of the matrix has x = j and y = i. */
#define step_sample_entry BACKEND(step_sample_entry)
void step_sample_entry(uint8_t out[POLY_BYTES], const uint8_t rho[SYM_BYTES], uint8_t x, uint8_t y);

/* Adds SampleNTT(rho ‖ x ‖ y) times `b` to the sum. */
#define step_add_entry BACKEND(step_add_entry)
void step_add_entry(poly_sum *sum, const poly_factor *b, const uint8_t rho[SYM_BYTES], uint8_t x,
                    uint8_t y);

#endif
