"""Runs a batch in chunks, so that it needs little memory beyond its inputs and outputs."""

from __future__ import annotations

import operator
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._algorithms import Algorithm
from ._buffers import DeviceRows, Readable, Rows, sized
from ._errors import BatchError, LengthError, UnsupportedError, check
from .targets import Column, Operation, Target

Results = TypeVar("Results")


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _device_shape(name: str, value: DeviceRows, width: int) -> tuple[int, ...]:
    interface = value.__cuda_array_interface__
    shape = tuple(interface["shape"])
    if interface["typestr"][1:] != "u1":
        raise UnsupportedError(
            f"the {name} array must have dtype uint8, not {interface['typestr']}"
        )
    if len(shape) != 2 or shape[1] != width:
        raise LengthError(
            f"the {name} array on the device must have shape (n, {width}), not {shape}"
        )
    row_step, step = interface.get("strides") or (width, 1)
    if interface.get("mask") is not None or step != 1 or (shape[0] > 1 and row_step != width):
        raise UnsupportedError(f"the {name} array on the device must be contiguous")
    return shape


class Batch:
    """It runs on the device if any value is there, or if `device` is set."""

    def __init__(
        self,
        target: Target,
        algorithm: Algorithm,
        operation: Operation,
        values: Sequence[Readable | DeviceRows | None],
        n: int | None = None,
        *,
        device: bool = False,
    ) -> None:
        self._target, self._algorithm, self._operation = target, algorithm, operation
        self._inputs: list[Rows | DeviceRows | None] = []
        self._device, counts = device, []
        for column, value in zip(operation.inputs, values, strict=True):
            if isinstance(value, DeviceRows):
                counts.append(_device_shape(column.name, value, column.width(algorithm))[0])
                self._inputs.append(value)
                self._device = True
            else:
                rows = self._rows(column, value)
                counts += [len(rows)] if rows is not None and rows.ndim == 2 else []
                self._inputs.append(rows)
        if n is not None:
            counts.append(operator.index(n))
        if len(set(counts)) > 1:
            raise LengthError(f"the inputs differ in number: {counts[0]} and {counts[1]} items")
        self._n = counts[0] if counts else 1
        if not 0 <= self._n < 2**48:
            raise LengthError(f"a batch cannot have {self._n} items")
        self._outputs: list[Rows] = []
        self._status = np.zeros(self._n, np.intc)

    def _rows(self, column: Column, value: Readable | None) -> Rows | None:
        """Gives an array of rows, one key for every row, or None for randomness to draw."""
        name, width = self._algorithm.name, column.width(self._algorithm)
        if value is None and column.random:
            return None
        if isinstance(value, np.ndarray) and value.dtype != np.uint8:
            raise UnsupportedError(
                f"the {column.name} array must have dtype uint8, not {value.dtype}"
            )
        if isinstance(value, np.ndarray) and value.ndim == 2:
            if value.shape[1] != width:
                raise LengthError(
                    f"wrong length for the {column.name}: {name} needs rows of {width} bytes, not "
                    f"{value.shape[1]}"
                )
            return value
        if column.shareable and not isinstance(value, list | tuple):
            return np.frombuffer(sized(name, column.name, value, width), np.uint8)
        raise LengthError(f"the {column.name} must be a uint8 array of shape (n, {width})")

    def _run_chunk(self, start: int) -> None:
        part = slice(start, start + self._target.chunk)
        status = self._status[part]
        inputs: list[Readable] = []
        temporary: list[Rows] = []
        try:
            for column, rows in zip(self._operation.inputs, self._inputs, strict=True):
                if rows is None:
                    temporary.append(
                        np.empty((len(status), column.width(self._algorithm)), np.uint8)
                    )
                    check(_native.randombytes(temporary[-1]))
                    inputs.append(temporary[-1])
                    continue
                assert isinstance(rows, np.ndarray)
                if rows.ndim == 2:
                    rows = rows[part]
                elif not self._target.takes_one_key:
                    rows = np.broadcast_to(rows, (len(status), len(rows)))
                if not rows.flags.c_contiguous:
                    temporary.append(rows := rows.copy(order="C"))
                inputs.append(rows)
            outputs = [rows[part] for rows in self._outputs]
            self._target.run(self._algorithm, self._operation, inputs, outputs, status)
        finally:
            for copy in temporary:
                _native.wipe(copy)

    def run(self, threads: int | None) -> Sequence[Any]:
        if threads is not None and operator.index(threads) < 1:
            raise UnsupportedError(f"threads must be at least 1, not {threads}")
        algorithm, operation = self._algorithm, self._operation
        if self._device:
            arrays, self._status = self._target.run_on_device(
                algorithm, operation, self._inputs, self._n
            )
            return arrays
        self._outputs = [
            np.empty((self._n, column.width(algorithm)), np.uint8) for column in operation.outputs
        ]
        starts = range(0, self._n, self._target.chunk)
        workers = min(threads or _processors(), len(starts))
        if workers <= 1:
            for start in starts:
                self._run_chunk(start)
        else:
            # Threads work far apart, or they would fault in the same fresh huge pages.
            share = -(-len(starts) // workers)
            apart = [start for i in range(share) for start in starts[i::share]]
            pool = ThreadPoolExecutor(workers)
            try:
                list(pool.map(self._run_chunk, apart))
            finally:
                pool.shutdown(cancel_futures=True)
        return self._outputs

    def finish(self, results: Results) -> Results:
        """Returns `results`, or raises them in a `BatchError` if an item failed."""
        failed = np.flatnonzero(self._status)
        if len(failed):
            cause = _native.strerror(int(self._status[failed[0]]))
            message = (
                f"{len(failed)} of {self._n} items failed. The first is item {failed[0]}: {cause}"
            )
            raise BatchError(message, self._status, results)
        return results
