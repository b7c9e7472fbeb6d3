/* Bob makes a key pair, Alice encapsulates to it, and both have the same 32 bytes.
 *
 *     cc exchange.c $(pkg-config --cflags --libs twiddle)
 *
 * A KEM authenticates nobody: Alice must know by other means that the key is Bob's.
 * A bad ciphertext gives a different secret, not an error: the protocol must confirm the secret. */
#include <stdio.h>
#include <string.h>

#include <twiddle/mlkem.h>

int main(void) {
    uint8_t ek[TWIDDLE_MLKEM768_EK_BYTES];
    uint8_t dk[TWIDDLE_MLKEM768_DK_BYTES];
    uint8_t ct[TWIDDLE_MLKEM768_CT_BYTES];
    uint8_t alice[TWIDDLE_MLKEM768_SS_BYTES];
    uint8_t bob[TWIDDLE_MLKEM768_SS_BYTES];

    int result = twiddle_mlkem768_keypair(ek, dk); /* Bob sends ek */
    if (result == 0) {
        result = twiddle_mlkem768_encaps(ct, alice, ek); /* Alice sends ct */
    }
    if (result == 0) {
        result = twiddle_mlkem768_decaps(bob, ct, dk);
    }
    /* Only a demonstration holds both secrets, or compares them like this. */
    const int agree = result == 0 && memcmp(alice, bob, sizeof bob) == 0;

    twiddle_wipe(dk, sizeof dk);
    twiddle_wipe(alice, sizeof alice);
    twiddle_wipe(bob, sizeof bob);
    if (!agree) {
        (void)fprintf(stderr, "error: %s\n",
                      result != 0 ? twiddle_strerror(result) : "the secrets differ");
        return 1;
    }
    printf("Alice and Bob have the same secret (%s kernels).\n", twiddle_backend());
    return 0;
}
