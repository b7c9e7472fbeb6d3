#include "processor.h"
#include "wipe_stack.h"

bool processor_is_suitable(void) {
    return true;
}

/* C cannot name the registers of an unknown processor. */
void processor_wipe_registers(void) {
}
