/* For a build with one back end. */
#include "backend.h"
#include "twiddle/common.h"

const char *twiddle_backend(void) {
    return BACKEND_NAME;
}
