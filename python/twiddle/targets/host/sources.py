"""The host library as one flat folder, which builds with no flags of its own."""

from collections import Counter
from collections.abc import Sequence

from ...toolchain import sources

_README = """\
# Twiddle: ML-KEM for a hosted system

Kernels, fastest first: {backends}. The first that the processor runs is picked at run time.
{note}
Build with GCC or Clang, and include `<twiddle/mlkem.h>`, which documents every function:

    cc -O3 -I. -c {patterns}

Or, in CMake: `add_subdirectory(this-folder)` and `target_link_libraries(your-target twiddle)`.

Randomness comes from `getentropy`, in `system_random.c`. Where there is none, replace that file
with your own `twiddle_randombytes`. The rest needs only `memcpy` and `memset`.

A KEM authenticates nobody, and a bad ciphertext gives a different secret, not an error.
"""
_ASSEMBLY_NOTE = """\
This folder is for x86-64 with ELF (Linux, BSD). For anything else, export `host:portable`.
"""


def export(backends: Sequence[str]) -> dict[str, bytes]:
    """Each back end gets its own copy of a shared file, whose first line names the back end."""
    files = sources.compiled("hosted")
    uses = Counter(name for backend in backends for name in sources.compiled(backend))
    for backend in backends:
        files[f"backend_{backend}.h"] = sources.backend_header(backend, f"twiddle_{backend}_")
        choice = f'#define TWIDDLE_BACKEND "backend_{backend}.h"\n'.encode()
        for name, text in sources.compiled(backend).items():
            files[name if uses[name] == 1 else name.replace(".", f"_{backend}.")] = choice + text
    files["backend.h"] = b"#include TWIDDLE_BACKEND\n"
    each = " ".join(f"X({backend})" for backend in backends)
    files["backends.h"] = f"#define FOR_EACH_BACKEND(X) {each}\n".encode()

    assembly = any(name.endswith(".S") for name in files)
    readme = _README.format(
        backends=", ".join(backends),
        note=_ASSEMBLY_NOTE if assembly else "",
        patterns="*.c *.S" if assembly else "*.c",
    )
    return sources.with_headers(files) | {
        "CMakeLists.txt": sources.cmake_lists(files, "-O3"),
        "README.md": readme.encode(),
    }
