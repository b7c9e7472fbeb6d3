/* The state of the streaming schedule; schedule.h says what each name is for. */
#ifndef TWIDDLE_STREAMING_MEMORY_H
#define TWIDDLE_STREAMING_MEMORY_H

#include "transform.h"

enum { SCHEDULE_GROUP = 1, SCHEDULE_ID = 1 };

/* t, then the transposed matrix by rows, all encoded. */
#define EXPANDED_BYTES(k) (POLY_BYTES * (k) * ((k) + 1))

typedef struct {
    const mlkem_params *params;
    size_t group;
    poly_factor *vector;
    const uint8_t *t;
    const uint8_t *matrix; /* NULL if it is to be sampled from the rho that follows t */
    const uint8_t *coins;
    item_secrets secrets[1];
    poly_buffer buffer;
} schedule;

#define SCHEDULE_MEMORY(k, group) \
    struct {                      \
        schedule state;           \
        poly_factor vector[k];    \
    }

static inline schedule *schedule_start(schedule *s, const mlkem_params *p, poly_factor *vector) {
    s->params = p;
    s->group = 1;
    s->vector = vector;
    return s;
}

#define SCHEDULE_START(memory, p) schedule_start(&(memory).state, p, (memory).vector)

#endif
