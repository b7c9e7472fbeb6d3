#include "secret.h"

void twiddle_declassify(const void *memory, size_t size) {
    (void)memory;
    (void)size;
}
