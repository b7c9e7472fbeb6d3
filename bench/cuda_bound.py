"""Counts what each operation takes on a GPU, and estimates what an H100 that never stalls would do.

Instructions are those of the sm_90 disassembly, times the threads and passes that run them. Every
kernel but the two that hash is straight code, and those loop once a permutation. Both sides of each
branch are counted. Bytes are counted under emulation, as the kernels load and store them.
"""

import ctypes
import re
from pathlib import Path

import twiddle
from twiddle._algorithms import ML_KEM, Algorithm
from twiddle.cli.terminal import print_table
from twiddle.targets import find_target
from twiddle.targets.cuda import Cuda, build
from twiddle.toolchain import nvcc
from twiddle.toolchain.cache import run_tool

# The SXM part, as NVIDIA publishes it: 132 multiprocessors, with 64 integer lanes each.
INSTRUCTIONS_A_SECOND = 132 * 64 * 1.755e9
BYTES_A_SECOND = 3.35e12

WARP = 32
FOURTH_BLOCK = 1 - (1 - 0.0083) ** WARP  # the chance that some entry in a warp needs one


class Controls(ctypes.Structure):
    """cuda/emulated/controls.h"""

    _fields_ = [
        (name, ctypes.c_uint64)
        for name in (
            *("order", "memory_bytes", "major", "failing_call", "failure", "calls"),
            *("bytes_moved", "shared_residue", "declassify"),
        )
    ]


def dumped(library: Path, *options: str) -> str:
    tool = nvcc.find("cuobjdump")
    assert tool is not None, "cuobjdump is not installed"
    return run_tool([str(tool), *options, str(library)], environment={"PATH": str(tool.parent)})


def disassembly(library: Path, architecture: int) -> dict[str, list[str]]:
    """The instructions of each kernel, by its mangled name."""
    parts = dumped(library, "-sass", f"-arch=sm_{architecture}").split("Function : ")[1:]
    pattern = r"^\s+/\*[0-9a-f]{4,}\*/\s+(?:@!?U?P\w+ )?(?!NOP)([A-Z][\w.]*)"
    return {part.split()[0]: re.findall(pattern, part, re.MULTILINE) for part in parts}


def instructions(kernels: dict[str, list[str]], algorithm: Algorithm) -> dict[str, float]:
    def size(name: str) -> int:
        (found,) = (code for each, code in kernels.items() if name in each)
        return len(found)

    k, digest = algorithm.k, size("digest_kernel")
    first_noise = k * (2 if k == 2 else 1)
    key_hash = (algorithm.ek_bytes // 136 + 1) * digest
    common = digest + key_hash + k * k * (3 + FOURTH_BLOCK) * size("matrix_kernel")
    encrypt: float = (first_noise + k + 1) * digest + WARP * size(f"encrypt_kernelILj{k}")
    encrypt += common + 2 * size("selection_kernel")
    return {
        "keygen": common + 2 * first_noise * digest + WARP * size(f"keygen_kernelILj{k}"),
        "encaps": encrypt + WARP * size("modulus_kernel"),
        "decaps": encrypt
        + ((32 + algorithm.ct_bytes) // 136 + 1) * digest
        + WARP * size(f"decrypt_kernelILj{k}")
        + size("comparison_kernel"),
    }


def bytes_moved(algorithm: Algorithm, n: int = 64) -> dict[str, float]:
    target = find_target("cuda:emulated")
    assert isinstance(target, Cuda)
    controls = Controls.in_dll(target.library.dll, "twiddle_emulation")
    kem, counts = twiddle.Kem(algorithm.name, target.name), [controls.bytes_moved]
    ek, dk = kem.keygen_batch(n)
    counts.append(controls.bytes_moved)
    sent = kem.encaps_batch(ek)
    counts.append(controls.bytes_moved)
    kem.decaps_batch(dk, sent.ciphertext)
    counts.append(controls.bytes_moved)
    return {
        op: (counts[i + 1] - counts[i]) / n for i, op in enumerate(("keygen", "encaps", "decaps"))
    }


def main() -> None:
    kernels, rows = disassembly(build.native([90]), 90), []
    for algorithm in ML_KEM:
        moved = bytes_moved(algorithm)
        for op, count in instructions(kernels, algorithm).items():
            bounds = (INSTRUCTIONS_A_SECOND / count / 1e6, BYTES_A_SECOND / moved[op] / 1e6)
            rows.append(
                [algorithm.name, op, *(f"{each:,.0f}" for each in (count, moved[op], *bounds))]
            )
    print("For one operation; then the millions a second that each would allow. An estimate.\n")
    headings = ["algorithm", "op", "instructions", "bytes", "by instructions", "by bytes"]
    print_table(headings, rows, text_columns=2)


if __name__ == "__main__":
    main()
