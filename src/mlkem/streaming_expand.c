/* Expanded keys under the streaming schedule. Firmware leaves this file out. */
#include "bytes.h"
#include "schedule.h"
#include "steps.h"

void pke_expand(schedule *s, uint8_t *expanded) {
    const mlkem_params *p = s->params;
    copy_bytes(expanded, s->t, p->vector_bytes);
    expanded += p->vector_bytes;
    for (uint8_t i = 0; i < p->k; i++) {
        for (uint8_t j = 0; j < p->k; j++) {
            step_sample_entry(expanded, s->t + p->vector_bytes, i, j);
            expanded += POLY_BYTES;
        }
    }
}

void pke_select_expanded(schedule *s, size_t item, const uint8_t *expanded) {
    (void)item;
    s->t = expanded;
    s->matrix = expanded + s->params->vector_bytes;
}
