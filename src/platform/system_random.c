/* The operating system's randomness. Nothing is buffered, so a forked child shares none. */
#define _DEFAULT_SOURCE /* NOLINT: asks the C library for getentropy */
#include <unistd.h>

#include <sys/random.h>

#include "twiddle/common.h"

int twiddle_randombytes(uint8_t *out, size_t size) {
    enum { LIMIT = 256 }; /* of getentropy, which fills all that it is asked for or fails */
    for (size_t done = 0; done < size; done += LIMIT) {
        if (getentropy(out + done, size - done < LIMIT ? size - done : LIMIT) != 0) {
            twiddle_wipe(out, size);
            return TWIDDLE_ERR_RANDOM;
        }
    }
    return 0;
}
