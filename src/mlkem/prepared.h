/* Prepared keys: checked, hashed and expanded once, into memory that the caller owns. */
#ifndef TWIDDLE_PREPARED_H
#define TWIDDLE_PREPARED_H

#include "kem.h"

typedef enum { PREPARED_PUBLIC = 1, PREPARED_PRIVATE = 2 } prepared_kind;

/* Each zeroes all `size` bytes of the key first, and leaves them so if it fails. */

#define prepare_public BACKEND(prepare_public)
int prepare_public(schedule *s, uint8_t *key, size_t size, const uint8_t *ek);

#define prepare_private BACKEND(prepare_private)
int prepare_private(schedule *s, uint8_t *key, size_t size, const uint8_t *dk);

#define prepare_seed BACKEND(prepare_seed)
void prepare_seed(schedule *s, uint8_t *key, size_t size, uint8_t *ek, const uint8_t *seed);

/* Points `keys` into a prepared key. Returns false if its tag is not that of the given kind. */
#define keys_from_prepared BACKEND(keys_from_prepared)
bool keys_from_prepared(kem_keys *keys, const mlkem_params *p, const uint8_t *key,
                        prepared_kind kind);

#endif
