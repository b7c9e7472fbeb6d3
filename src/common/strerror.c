#include "twiddle/common.h"

const char *twiddle_strerror(int code) {
    switch (code) {
    case 0:
        return "success";
    case TWIDDLE_ERR_PUBLIC_KEY:
        return "the public key fails the modulus check: a coefficient is not reduced mod 3329";
    case TWIDDLE_ERR_PRIVATE_KEY:
        return "the private key fails the hash check: its public key or stored hash is damaged";
    case TWIDDLE_ERR_PAIRWISE:
        return "the private key fails the pairwise test: its secret does not match its public key";
    case TWIDDLE_ERR_UNPREPARED:
        return "the key is not prepared: it is zeroed, wiped or of another kind";
    case TWIDDLE_ERR_RANDOM:
        return "the system's random source failed";
    case TWIDDLE_ERR_RING:
        return "n, q and the root make no supported ring";
    case TWIDDLE_ERR_DEVICE:
        return "the accelerator refused, failed or did not answer";
    case TWIDDLE_ERR_NO_DEVICE:
        return "there is no suitable accelerator, or no driver for it";
    case TWIDDLE_ERR_MEMORY:
        return "the accelerator or its host has too little memory";
    case TWIDDLE_ERR_ARGUMENT:
        return "a constant is unknown, or a buffer is in the wrong place";
    default:
        return "unknown error";
    }
}
