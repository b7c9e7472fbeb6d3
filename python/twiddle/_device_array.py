"""Rows of bytes in a GPU's memory."""

from __future__ import annotations

import weakref
from typing import Any, Protocol

from ._buffers import Rows


class Memory(Protocol):
    def allocate(self, size: int) -> int: ...
    def free(self, address: int, size: int) -> None: ...
    def copy(self, to: int, source: int, size: int, *, up: bool) -> None: ...


class DeviceArray:
    """What a batch on a GPU gives for device arrays. `cupy.asarray` and `torch.as_tensor` take it
    without a copy. Its memory is wiped when the last reference to it goes."""

    def __init__(self, memory: Memory, rows: int, width: int) -> None:
        self.shape, self._memory = (rows, width), memory
        self._address = memory.allocate(rows * width) if rows else 0
        if rows:
            weakref.finalize(self, memory.free, self._address, rows * width)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape})"

    def __reduce__(self) -> Any:
        raise TypeError("a DeviceArray cannot be copied or pickled. Use its to_numpy()")

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {"shape": self.shape, "typestr": "|u1", "data": (self._address, False), "version": 3}

    def to_numpy(self) -> Rows:
        import numpy as np

        rows = np.empty(self.shape, np.uint8)
        if rows.size:
            self._memory.copy(rows.ctypes.data, self._address, rows.size, up=False)
        return rows
