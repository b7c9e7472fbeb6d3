/* Picks the back end. Threads that race to do so all store the same answer. */
#include <stdatomic.h>

#include "backends.h"
#include "calls.h"
#include "twiddle/common.h"

#define DECLARE(name) extern const backend_calls twiddle_##name##_calls;
FOR_EACH_BACKEND(DECLARE)

#define ADDRESS(name) &twiddle_##name##_calls,
const backend_calls *const twiddle_backends[] = {FOR_EACH_BACKEND(ADDRESS) NULL};

const backend_calls *twiddle_best_backend(void) {
    static _Atomic(const backend_calls *)
        cached; /* points at a constant, so it needs no ordering */
    const backend_calls *best = atomic_load_explicit(&cached, memory_order_relaxed);
    if (best == NULL) {
        size_t i = 0;
        while (twiddle_backends[i + 1] != NULL && !twiddle_backends[i]->usable()) {
            i++;
        }
        best = twiddle_backends[i];
        atomic_store_explicit(&cached, best, memory_order_relaxed);
    }
    return best;
}

const char *twiddle_backend(void) {
    return twiddle_best_backend()->name;
}
