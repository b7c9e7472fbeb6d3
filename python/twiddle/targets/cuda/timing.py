"""Times the GPU by the host's clock, from a call until the device is idle."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..._device_array import DeviceArray
from ..._rings import ML_KEM_RING
from ..base import Operation
from ..costs import Row
from ..kernel_cases import Q, operands, require
from ..ring_workload import ntt
from ..workload import CASES, MAIN_OPERATIONS, Workload, measured
from .batches import address, uploaded
from .library import ON_DEVICE, ON_HOST, Library

BATCH = 131072
ROUNDS = 9

SCHEMES = ("3-phase", "2-phase", "scanning", "butterfly")
KARATSUBA, SMALL = 4, 8


def _nanoseconds(library: Library, call: Callable[[], object], n: int) -> float:
    """For each item: the median, after a first call that warms up."""
    samples = []
    for _ in range(1 + ROUNDS):
        start = time.perf_counter_ns()
        call()
        library.wait()
        samples.append(time.perf_counter_ns() - start)
    return round(statistics.median(samples[1:]) / n, 3)


def operation_row(
    library: Library, template: Row, workload: Workload, operation: Operation, n: int, how: str
) -> Row:
    """`how` is "device", "resident" or "copies". The workload's cases repeat, to make n items."""
    algorithm, cases = workload.algorithm, range(1 if how == "resident" else min(n, CASES))
    inputs = [
        np.resize(np.frombuffer(each, np.uint8), (n, len(each) // len(cases)))
        for each in workload.inputs(operation, cases)
    ]
    outputs = [np.zeros((n, column.width(algorithm)), np.uint8) for column in operation.outputs]
    buffers = [np.zeros((n, 4), np.uint8), *outputs, *inputs]
    arrays = [] if how == "copies" else [uploaded(library, each) for each in buffers]
    status, *rest = map(address, arrays or buffers)
    written, read = rest[: len(outputs)], rest[len(outputs) :]
    if how == "resident":
        with library.resident(algorithm, operation, address(inputs[0])) as (_, key):
            call = partial(library.operate_resident, ON_DEVICE, key, operation, n, written, read[1])
            ns = _nanoseconds(library, call, n)
    else:
        where = ON_DEVICE if arrays else ON_HOST
        call = partial(library.operate, where, algorithm, operation, n, status, written, read)
        ns = _nanoseconds(library, call, n)
    results = [each.to_numpy() for each in arrays[1 : 1 + len(outputs)]] or outputs
    workload.verify(template.target, operation, [each[: len(cases)] for each in results], cases)
    repeats = all(np.array_equal(each[len(cases) :], each[: -len(cases)]) for each in results)
    require(template.target, operation.label, repeats)
    return replace(
        template,
        op=operation.label,
        mode="prepared" if how == "resident" else "batch",
        batch=n,
        variant="with-copies" if how == "copies" else None,
        ns=ns,
    )


def transform_row(library: Library, template: Row, op: str, method: int, n: int) -> Row:
    a = operands(256, Q)[0] % 15 - 7 if method & SMALL else operands(256, Q)[0]
    given, expected = (a, ntt(ML_KEM_RING, a % Q)) if op == "ntt" else (ntt(ML_KEM_RING, a), a)
    source = uploaded(library, np.tile(given.astype("<i2").view(np.uint8), (n, 1)))
    out = DeviceArray(library, n, 512)
    ns = _nanoseconds(
        library, partial(library.transform, op, method, n, address(out), address(source)), n
    )
    require(template.target, op, (out.to_numpy().view("<i2") == expected).all())
    flags = [name for name, flag in (("karatsuba", KARATSUBA), ("small", SMALL)) if method & flag]
    variant = ",".join([SCHEMES[method % 4], *flags]) if method else None
    return replace(template, op=op, mode="batch", batch=n, variant=variant, ns=ns)


def measure(library: Library, template: Row, workload: Workload, n: int = BATCH) -> Iterator[Row]:
    for how, operations in (
        ("device", measured(workload.algorithm)),
        ("resident", MAIN_OPERATIONS[1:]),
        ("copies", MAIN_OPERATIONS),
    ):
        yield from (operation_row(library, template, workload, each, n, how) for each in operations)
    for op, methods in (("ntt", (0, 1, 2, 3, KARATSUBA, SMALL)), ("intt", (0, 1, 2, 3, KARATSUBA))):
        yield from (transform_row(library, template, op, each, n) for each in methods)
