"""Runs a batch through the library, from the host's buffers or from arrays on the device."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import c_void_p

import numpy as np
from numpy.typing import NDArray

from ... import _native
from ..._algorithms import Algorithm
from ..._buffers import DeviceRows, Readable, Rows, Writable
from ..._device_array import DeviceArray
from ..base import Operation
from .library import ON_DEVICE, ON_HOST, Library


def address(buffer: Readable | DeviceRows) -> int:
    if isinstance(buffer, DeviceRows):
        return int(buffer.__cuda_array_interface__["data"][0])
    array = buffer if isinstance(buffer, np.ndarray) else np.frombuffer(buffer, np.uint8)
    return int(array.ctypes.data)


def uploaded(library: Library, rows: Rows) -> DeviceArray:
    array, whole = DeviceArray(library, *rows.shape), np.ascontiguousarray(rows)
    try:
        if rows.size:
            library.copy(address(array), address(whole), rows.size, up=True)
    finally:
        if not rows.flags.c_contiguous:
            _native.wipe(whole)
    return array


def _with_one_key(
    library: Library,
    where: c_void_p,
    algorithm: Algorithm,
    operation: Operation,
    n: int,
    outputs: Sequence[Writable | DeviceRows],
    inputs: Sequence[Readable | DeviceRows | None],
) -> int:
    """Gives the key's status. A bad one leaves the outputs as they were."""
    key, given = inputs
    assert key is not None
    with library.resident(algorithm, operation, address(key)) as (status, handle):
        if status == 0:
            source = None if given is None else address(given)
            library.operate_resident(
                where, handle, operation, n, list(map(address, outputs)), source
            )
    return status


def from_host(
    library: Library,
    algorithm: Algorithm,
    operation: Operation,
    inputs: Sequence[Readable],
    outputs: Sequence[Writable],
    status: Writable,
) -> None:
    n = len(status)
    if n > 1 and memoryview(inputs[0]).nbytes == operation.inputs[0].width(algorithm):  # type: ignore[arg-type]
        if code := _with_one_key(library, ON_HOST, algorithm, operation, n, outputs, inputs):
            np.frombuffer(status, np.intc)[:] = code
            for each in outputs:
                np.frombuffer(each, np.uint8)[:] = 0
    elif n:
        sources = list(map(address, inputs))
        library.operate(
            ON_HOST, algorithm, operation, n, address(status), list(map(address, outputs)), sources
        )


def on_device(
    library: Library,
    algorithm: Algorithm,
    operation: Operation,
    inputs: Sequence[Rows | DeviceRows | None],
    n: int,
) -> tuple[list[DeviceArray], NDArray[np.intc]]:
    """Rows on the host are copied up. A key of one dimension serves all."""
    given = [
        uploaded(library, each) if isinstance(each, np.ndarray) and each.ndim == 2 else each
        for each in inputs
    ]
    outputs = [DeviceArray(library, n, column.width(algorithm)) for column in operation.outputs]
    library.wait()
    if isinstance(given[0], np.ndarray):
        code = _with_one_key(library, ON_DEVICE, algorithm, operation, n, outputs, given)
        if code:
            outputs = [uploaded(library, np.zeros(each.shape, np.uint8)) for each in outputs]
        library.wait()
        return outputs, np.full(n, code, np.intc)
    status = uploaded(library, np.zeros((n, np.dtype(np.intc).itemsize), np.uint8))
    sources = [None if each is None else address(each) for each in given]
    library.operate(
        ON_DEVICE, algorithm, operation, n, address(status), list(map(address, outputs)), sources
    )
    return outputs, status.to_numpy().view(np.intc).ravel()
