#ifndef TWIDDLE_RISQV_DEPTH_H
#define TWIDDLE_RISQV_DEPTH_H

/* The deepest frames are those that sample a matrix entry. */
enum { STACK_WIPE_BYTES = 1792 };

#endif
