/* Hooks for the Unicorn emulator. They digest the addresses of all instructions and accesses, and
 * hold the code to what an interrupt or a context switch relies on. tests/support/watch.py is their
 * user.
 */
#include <stdbool.h>
#include <stdint.h>

enum { MAX_KEPT = 16, MAX_DEPTH = 32 };
enum { SP_MISALIGNED = 1, BELOW_SP, NOT_PRESERVED, RESERVED_CHANGED, ACCESS_MISALIGNED, TOO_DEEP };

typedef struct {
    int (*read_register)(void *emulator, int number, void *value);
    int (*write_register)(void *emulator, int number, const void *value);
    const uint32_t *functions; /* where each starts, and then 0 */
    uint64_t digest, instructions;
    uint32_t fault, fault_at;

    /* Registers by Unicorn's numbers. Calls preserve those kept; the reserved never change. */
    int sp, link, arm_status, kept_count, reserved_count, kept[MAX_KEPT], reserved[2];
    uint32_t reserved_value, sp_alignment, call_alignment, aligned_only, stack_bottom, stack_top;

    uint32_t pc, next_pc, sp_before, lowest_access, depth;
    struct {
        uint32_t return_to, values[MAX_KEPT];
    } calls[MAX_DEPTH];
} watch;

const uint32_t watch_bytes = sizeof(watch);

static uint32_t get(const watch *w, void *emulator, int number) {
    uint64_t value = 0;
    w->read_register(emulator, number, &value);
    return (uint32_t)value;
}

static void require(watch *w, bool holds, uint32_t fault) {
    if (!holds && w->fault == 0) {
        w->fault = fault;
        w->fault_at = w->pc;
    }
}

static void digest(watch *w, uint64_t value) {
    w->digest = (w->digest ^ value) * 0x9e3779b97f4a7c15;
    w->digest ^= w->digest >> 29;
}

static bool starts_function(const watch *w, uint32_t address) {
    const uint32_t *start = w->functions;
    while (*start != 0 && *start != address) {
        start++;
    }
    return *start != 0;
}

/* The link register alone does not show a call, since it may hold data that equals an address. */
static void follow_calls(watch *w, void *emulator, uint32_t pc, uint32_t sp) {
    if (w->depth != 0 && w->calls[w->depth - 1].return_to == pc) {
        w->depth--;
        for (int i = 0; i < w->kept_count; i++) {
            require(w, w->calls[w->depth].values[i] == get(w, emulator, w->kept[i]), NOT_PRESERVED);
        }
    } else if ((get(w, emulator, w->link) & ~1U) == w->next_pc && starts_function(w, pc)) {
        require(w, sp % w->call_alignment == 0, SP_MISALIGNED);
        require(w, w->depth + 1 < MAX_DEPTH, TOO_DEEP);
        w->calls[w->depth].return_to = w->next_pc;
        for (int i = 0; i < w->kept_count; i++) {
            w->calls[w->depth].values[i] = get(w, emulator, w->kept[i]);
        }
        w->depth += w->fault == 0;
    }
}

/* Judges the instruction before this one, whose effects are now complete. */
void on_instruction(void *emulator, uint64_t address, uint32_t size, watch *w) {
    const uint32_t sp = get(w, emulator, w->sp);
    require(w, sp % w->sp_alignment == 0 && sp > w->stack_bottom && sp <= w->stack_top,
            SP_MISALIGNED);
    require(w, w->lowest_access == 0 || w->lowest_access >= sp || w->lowest_access >= w->sp_before,
            BELOW_SP);
    for (int i = 0; i < w->reserved_count; i++) {
        require(w, get(w, emulator, w->reserved[i]) == w->reserved_value, RESERVED_CHANGED);
    }
    if (w->instructions++ != 0 && address != w->next_pc) {
        follow_calls(w, emulator, (uint32_t)address, sp);
    }
    digest(w, address);
    w->pc = (uint32_t)address;
    w->next_pc = w->pc + size;
    w->sp_before = sp;
    w->lowest_access = 0;
}

void on_access(void *emulator, int kind, uint64_t address, int size, int64_t value, watch *w) {
    (void)value;
    if (w->arm_status !=
        0) { /* Unicorn would let an IT block with a hooked access run on past its end */
        const uint32_t status = get(w, emulator, w->arm_status);
        const uint32_t cleared = status & ~0x0600fc00U;
        if (cleared != status) {
            w->write_register(emulator, w->arm_status, &cleared);
        }
    }
    digest(w, address << 8 | (uint64_t)kind);
    require(w, !w->aligned_only || address % (uint64_t)size == 0, ACCESS_MISALIGNED);
    if (address >= w->stack_bottom && address < w->stack_top &&
        (w->lowest_access == 0 || address < w->lowest_access)) {
        w->lowest_access = (uint32_t)address;
    }
}
