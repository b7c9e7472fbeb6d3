"""Operations and kernels as calls of emulated functions. Every counted result is checked."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._algorithms import Algorithm
from ..._errors import TargetError
from ..._rings import RingSpec
from ..base import Operation
from ..ring_workload import basemul, ntt
from ..workload import Workload
from .firmware import entry_point
from .machine import Count, Machine

Result = TypeVar("Result")
Coefficients = NDArray[np.int64]

Q = 3329
RING = RingSpec(256, Q, 17)


def operate(
    machine: Machine,
    call: Callable[..., Result],
    algorithm: Algorithm,
    operation: Operation,
    inputs: Sequence[bytes],
) -> tuple[Result, list[bytearray]]:
    """`call` is the machine's `call` or `count`."""
    widths = [column.width(algorithm) for column in operation.outputs]
    try:
        outputs = [machine.place(b"\xaa" * width) for width in widths]
        given = [machine.place(data) for data in inputs]
        if operation.inputs[-1].random:
            machine.write_word("harness_randomness", given.pop())
        result = call(entry_point(algorithm, operation), *outputs, *reversed(given))  # ct, then dk
        return result, [
            bytearray(machine.read(*each)) for each in zip(outputs, widths, strict=True)
        ]
    finally:
        machine.wipe_buffers()


def count_case(
    machine: Machine, target: str, workload: Workload, operation: Operation, i: int
) -> Count:
    case = range(i, i + 1)
    count, outputs = operate(
        machine, machine.count, workload.algorithm, operation, workload.inputs(operation, case)
    )
    workload.verify(target, operation, outputs if count.result == 0 else [], case)
    return count


def count_kernels(machine: Machine, target: str) -> Iterator[tuple[str, str | None, Count]]:
    """Gives the op, the variant and the cost of each kernel. None depends on its data."""

    def place(p: Coefficients) -> int:
        return machine.place(p.astype("<i2").tobytes().ljust(1024, b"\0"))  # room for a sum

    def read(address: int) -> Coefficients:
        return np.frombuffer(machine.read(address, 512), "<i2").astype(np.int64) % Q

    def require(right: object, op: str) -> None:
        if not right:
            raise TargetError(f"{target} gave a wrong answer in {op}")

    a, b = (
        np.frombuffer(hashlib.shake_128(b"kernels").digest(1024), "<u2")
        .astype(np.int64)
        .reshape(2, 256)
        % Q
    )
    for variant, prefix in ((None, "twiddle_"), ("montgomery", "twiddle_montgomery_")):
        at = place(a)
        count = machine.count(f"{prefix}ntt_forward", at, at)
        require(np.array_equal(read(at), ntt(RING, a)), "ntt")
        yield "ntt", variant, count
        at = place(a - Q // 2)
        count = machine.count(f"{prefix}ntt_inverse", at, at)
        require(np.array_equal(ntt(RING, read(at)), (a - Q // 2) % Q), "intt")
        yield "intt", variant, count

    encoded = b"".join(int(pair).to_bytes(3, "little") for pair in a[::2] + (a[1::2] << 12))
    factor, total = place(0 * a), place(0 * a)
    prepare = machine.count("twiddle_factor_from_ntt", factor, place(b))
    product = machine.count("twiddle_sum_add_encoded", total, machine.place(encoded), factor)
    reduce = machine.count("twiddle_ntt_from_sum", total, total)
    require(np.array_equal(read(total), basemul(RING, a, b)), "basemul")
    yield from (
        ("basemul", None, product),
        ("basemul-prepare", None, prepare),
        ("basemul-reduce", None, reduce),
    )

    state, block = machine.place(bytes(200)), machine.place(b"\x1f" + bytes(166) + b"\x80")
    machine.call("twiddle_keccak_xor", state, 0, block, 21)
    count = machine.count("twiddle_keccak_permute", state)
    machine.call("twiddle_keccak_extract", state, 0, block, 21)
    require(machine.read(block, 168) == hashlib.shake_128().digest(168), "keccak")
    yield "keccak", None, count
