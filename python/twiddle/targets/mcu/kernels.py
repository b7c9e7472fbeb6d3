"""The cost of each kernel on a microcontroller."""

import hashlib
from collections.abc import Iterator

from ..firmware import kernels
from ..firmware.machine import Count, Machine
from ..kernel_cases import require


def count_kernels(machine: Machine, target: str) -> Iterator[tuple[str, str | None, Count]]:
    """Gives the op, the variant and the cost of each kernel. None depends on its data."""
    for variant, prefix in ((None, "twiddle_"), ("montgomery", "twiddle_montgomery_")):
        for op, count in kernels.transforms(machine, target, prefix):
            yield op, variant, count
    yield from ((op, None, count) for op, count in kernels.products(machine, target))

    state, block = machine.place(bytes(200)), machine.place(b"\x1f" + bytes(166) + b"\x80")
    machine.call("twiddle_keccak_xor", state, 0, block, 21)
    count = machine.count("twiddle_keccak_permute", state)
    machine.call("twiddle_keccak_extract", state, 0, block, 21)
    require(target, "keccak", machine.read(block, 168) == hashlib.shake_128().digest(168))
    yield "keccak", None, count
