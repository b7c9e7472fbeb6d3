/* Defines the calls of <twiddle/legacy.h> for one parameter set of Kyber or Kyber-90s. */
#include "kyber.h"
#include "twiddle/legacy.h"

#define KEYGEN kyber_keygen
#define ENCAPS(s, ct, ss, ek, coins) (kyber_encaps(s, ct, ss, ek, coins), 0)

#include "entry_point.h"

int NAME(decaps)(uint8_t ss[SIZE(SS)], const uint8_t ct[SIZE(CT)], const uint8_t dk[SIZE(DK)]) {
    START;
    kyber_decaps(s, ss, ct, dk);
    return finish(s, 0);
}
