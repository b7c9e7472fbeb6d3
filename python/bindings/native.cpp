// twiddle._native: the host library, for Python. _native.pyi describes each name. Every part checks
// the size of each buffer, and releases the GIL around all cryptography.
//
// Nothing here takes a lock, with or without a GIL. A prepared key is loaded before the package
// lets a second thread see it, and is only read afterwards. A Message lives within one call.
#include <vector>

#include "host_backends.h"
#include "rows.h"
#include "twiddle/common.h"

namespace {

std::vector<bool> ask_the_processor() {
    std::vector<bool> usable(twiddle_backend_count);
    for (size_t i = 0; i < twiddle_backend_count; i++) {
        usable[i] = twiddle_backends[i].usable();
    }
    return usable;
}

// Every key object asks. On a virtual machine CPUID traps, and takes longer than a verification.
bool is_usable(size_t backend) {
    static const std::vector<bool> usable = ask_the_processor();
    return usable[backend];
}

nb::dict backends() {
    nb::dict usable;
    for (size_t i = 0; i < twiddle_backend_count; i++) {
        usable[twiddle_backends[i].name] = is_usable(i);
    }
    return usable;
}

int randombytes(nb::handle buffer) {
    const Rows out(buffer, Access::write);
    const nb::gil_scoped_release unlocked;
    return twiddle_randombytes(out[0], out.size());
}

void wipe(nb::handle buffer) {
    const Rows out(buffer, Access::write);
    twiddle_wipe(out[0], out.size());
}

// Copies a buffer into `bytes`, and wipes it.
nb::bytes take(nb::handle buffer) {
    const Rows out(buffer, Access::write);
    nb::bytes copy(out[0], out.size());
    twiddle_wipe(out[0], out.size());
    return copy;
}

} // namespace

size_t backend_index(std::string_view backend) {
    for (size_t i = 0; i < twiddle_backend_count; i++) {
        if (backend == twiddle_backends[i].name && is_usable(i)) {
            return i;
        }
    }
    throw nb::value_error("no such back end on this processor");
}

NB_MODULE(_native, m) {
    nb::set_leak_warnings(false); // keys that live until the interpreter exits are no leak
    m.attr("COMPILER") = TWIDDLE_COMPILER;
    m.def("backends", backends);
    m.def("best_backend", twiddle_backend);
    m.def("strerror", twiddle_strerror);
    m.def("randombytes", randombytes);
    m.def("wipe", wipe);
    m.def("take", take);
    bind_dlpack(m);
    bind_legacy(m);
    bind_mldsa(m);
    bind_mldsa_keys(m);
    bind_mlkem(m);
    bind_rings(m);
}
