/* What a back end of the host library says about the processor. */
#ifndef TWIDDLE_PROCESSOR_H
#define TWIDDLE_PROCESSOR_H

#include <stdbool.h>

#include "backend.h"

/* Whether this processor and system can run the back end. Safe to call on any. */
#define processor_is_suitable BACKEND(processor_is_suitable)
bool processor_is_suitable(void);

#endif
