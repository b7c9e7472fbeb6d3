"""NVIDIA GPUs, and the same kernels and launch logic emulated on this processor.

The modules that need NumPy are imported on use.
"""

import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..._algorithms import Algorithm
from ..._buffers import DeviceRows, Readable, Rows, Writable
from ..._device_array import DeviceArray
from ..._errors import TargetError, UnsupportedError
from ...toolchain import host_compilers, nvcc
from ...toolchain.running import run_tool
from .. import host
from ..base import Operation, Target
from ..costs import Row
from ..workload import Workload
from . import build
from .library import ALGORITHMS, Library

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Cuda(Target):
    name, description = "cuda", "An NVIDIA GPU, from sm_80 on"
    algorithms = ALGORITHMS
    chunk = 65536
    takes_one_key = True

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._library: Library | None = None

    def missing(self) -> str | None:
        try:
            nvcc.gpu()
        except TargetError as error:
            return str(error)
        return host_compilers.missing() if nvcc.find() else build.NO_NVCC

    def _open(self) -> Library:
        return Library(build.native([nvcc.gpu().architecture]))

    @property
    def library(self) -> Library:
        with self._lock:
            self._library = self._library or self._open()
            return self._library

    def run(
        self,
        algorithm: Algorithm,
        operation: Operation,
        inputs: Sequence[Readable],
        outputs: Sequence[Writable],
        status: Writable,
    ) -> None:
        from .batches import from_host

        from_host(self.library, algorithm, operation, inputs, outputs, status)

    def run_on_device(
        self,
        algorithm: Algorithm,
        operation: Operation,
        inputs: Sequence["Rows | DeviceRows | None"],
        n: int,
    ) -> tuple[list[DeviceArray], "NDArray[Any]"]:
        from .batches import on_device

        return on_device(self.library, algorithm, operation, inputs, n)

    def measure(self, algorithm: Algorithm, seeds: int) -> Iterator[Row]:
        from . import timing

        template = Row(self.name, "cuda", algorithm.name, "", "timed")
        return timing.measure(self.library, template, Workload(algorithm, host.portable()))

    def tools(self) -> dict[str, str]:
        version = run_tool([str(nvcc.find()), "--version"]).partition("release ")[2].splitlines()
        return {"GPU": nvcc.gpu().name, "nvcc": version[0]}


class Emulated(Cuda):
    name, description = "cuda:emulated", "The GPU's kernels on this processor, lane by lane"
    chunk = 512

    def missing(self) -> str | None:
        return host_compilers.missing()

    def _open(self) -> Library:
        return Library(build.emulated(), memory_bytes=8 << 20)

    def measure(self, algorithm: Algorithm, seeds: int) -> Iterator[Row]:
        raise UnsupportedError(
            f"{self.name} gives answers, but no figure: it is no model of a GPU's speed"
        )

    def tools(self) -> dict[str, str]:
        return {}


def targets() -> list[Target]:
    return [Cuda(), Emulated()]
