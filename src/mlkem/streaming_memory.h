/* The state of the streaming schedule; schedule.h says what each name is for. */
#ifndef TWIDDLE_STREAMING_MEMORY_H
#define TWIDDLE_STREAMING_MEMORY_H

#include "transform.h"

enum { SCHEDULE_GROUP = 1, SCHEDULE_ID = 1 };

/* t, then the transposed matrix by rows, all encoded. */
#define EXPANDED_BYTES(k) (POLY_BYTES * (k) * ((k) + 1))

#define keccak_steps BACKEND(keccak_steps)
extern const struct scheme_steps keccak_steps;

typedef struct {
    const mlkem_params *params;
    const struct scheme_steps *steps;
    poly_factor *vector;
    const uint8_t *t;
    const uint8_t *matrix; /* NULL if it is to be sampled from the rho that follows t */
    item_secrets secrets[1];
    poly_buffer buffer;
} schedule;

#define SCHEDULE_MEMORY(k, group) \
    struct {                      \
        schedule state;           \
        poly_factor vector[k];    \
    }

static inline size_t schedule_group(const schedule *s) {
    (void)s;
    return 1;
}

static inline schedule *schedule_start(schedule *s, const mlkem_params *p,
                                       const struct scheme_steps *steps, poly_factor *vector) {
    s->params = p;
    s->steps = steps;
    s->vector = vector;
    return s;
}

/* This schedule also takes another scheme's symmetric functions. */
#define STREAMING_START(memory, p, steps) schedule_start(&(memory).state, p, steps, (memory).vector)
#define SCHEDULE_START(memory, p) STREAMING_START(memory, p, &keccak_steps)

#endif
