/* Runs a call twice with different secrets and the same public inputs, and counts the bytes in
 * which the stack differs afterwards. Prints the back end, the call and the count. */
#include <string.h>

#include "calls.h"
#include "check.h"
#include "twiddle/mlkem.h"

enum { ITEMS = 2, DEPTH = 100000 };

static const mlkem_params params = MLKEM768_PARAMS;
static uint8_t seeds[ITEMS * 64], coins[ITEMS * 32], ss[ITEMS * 32];
static uint8_t ek[ITEMS * TWIDDLE_MLKEM768_EK_BYTES], dk[ITEMS * TWIDDLE_MLKEM768_DK_BYTES];
static uint8_t ct[ITEMS * TWIDDLE_MLKEM768_CT_BYTES];
static uint8_t stack[DEPTH], earlier[DEPTH];
static const backend_calls *calls;
static size_t count;

/* Moves the dead stack to `stack`, and leaves zeroes. */
__attribute__((noinline)) static void sweep(void) {
    uint8_t area[DEPTH];
    __asm__ volatile("" : : "r"(area) : "memory");
    memcpy(stack, area, DEPTH);
    twiddle_wipe(area, DEPTH);
}

__attribute__((noinline)) static void encaps(void) {
    CHECK(calls->encaps(&params, count, NULL, ct, ss, ek, coins) == 0);
}

__attribute__((noinline)) static void decaps(void) {
    CHECK(calls->decaps(&params, count, NULL, ss, ct, dk, true) == 0);
}

/* The same rho cannot come with another sigma, so only z changes. */
__attribute__((noinline)) static void keygen(void) {
    CHECK(calls->keygen(&params, count, ek, dk, seeds) == 0);
}

__attribute__((noinline)) static void change_secrets(void) {
    CHECK(twiddle_randombytes(coins, sizeof coins) == 0 &&
          twiddle_randombytes(seeds + 32, 32) == 0);
    CHECK(twiddle_randombytes(dk, params.vector_bytes) == 0);
    CHECK(twiddle_randombytes(dk + params.dk_bytes - 32, 32) == 0);
}

__attribute__((noinline)) static void observe(void (*call)(void)) {
    memcpy(earlier, stack, DEPTH);
    change_secrets();
    sweep();
    call();
    sweep();
}

static void report(const char *name, void (*call)(void)) {
    static volatile int round;            /* not in a register that a callee would save */
    for (round = 0; round < 3; round++) { /* the first lets the dynamic linker finish */
        observe(call);
    }
    size_t differing = 0;
    for (size_t i = 0; i < DEPTH; i++) {
        differing += stack[i] != earlier[i];
    }
    printf("%s %s %zu\n", calls->name, name, differing);
}

int main(void) {
    for (size_t i = 0; (calls = twiddle_backends[i]) != NULL; i++) {
        for (count = 1; count <= ITEMS && calls->usable(); count++) {
            report("keygen", keygen);
            report("encaps", encaps);
            report("decaps", decaps);
        }
    }
    return 0;
}
