#include <cpuid.h>

#include "avx2_vector.h"
#include "processor.h"
#include "wipe_stack.h"

bool processor_is_suitable(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    const unsigned extended = bit_AVX2 | bit_BMI | bit_BMI2;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0)); /* which registers the system saves */
    return (a & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & extended) == extended;
}

AVX2 void processor_wipe_registers(void) {
    _mm256_zeroall();
}
