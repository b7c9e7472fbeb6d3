/* How deep the frames of the speed variant go, with Keccak in software. */
#ifndef TWIDDLE_PLANTARD_SPEED_DEPTH_H
#define TWIDDLE_PLANTARD_SPEED_DEPTH_H

enum { STACK_WIPE_BYTES = 464 };

#endif
