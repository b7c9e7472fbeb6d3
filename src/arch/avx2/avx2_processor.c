#include "avx2_features.h"
#include "avx2_vector.h"
#include "processor.h"
#include "wipe_stack.h"

bool processor_is_suitable(void) {
    return has_avx2_and(0, 0);
}

AVX2 void processor_wipe_registers(void) {
    _mm256_zeroall();
}
