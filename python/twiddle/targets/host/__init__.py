"""This machine's processor, through the C library."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ... import _native
from ..._algorithms import ALGORITHMS, Algorithm
from ..._buffers import Readable, Writable
from ..base import Operation, Row, Target
from ..workload import Workload
from . import calls, sources, timing


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


class Host(Target):
    algorithms = ALGORITHMS

    def __init__(self, name: str, backend: str, exported: Sequence[str], description: str) -> None:
        self.name, self.backend, self.description = name, backend, description
        self._exported = exported

    def run(
        self,
        algorithm: Algorithm,
        operation: Operation,
        inputs: Sequence[Readable],
        outputs: Sequence[Writable],
        status: Writable,
    ) -> None:
        calls.run(
            self.backend, algorithm, operation, inputs, outputs, status, step=len(status) or 1
        )

    def measure(self, algorithm: Algorithm, seeds: int) -> Iterator[Row]:
        backend = "portable" if algorithm.superseded else self.backend
        return timing.measure(self.name, backend, Workload(algorithm, self))

    def tools(self) -> dict[str, str]:
        return {"host compiler": _native.COMPILER, "host processor": _processor()}

    def export(self, algorithms: Sequence[Algorithm]) -> dict[str, bytes]:
        """It is the whole library, whichever algorithms are asked for."""
        return sources.export(self._exported)


def portable() -> Host:
    return Host(
        "host:portable", "portable", ["portable"], "This processor, on the portable C kernels"
    )


def targets() -> list[Target]:
    best = _native.best_backend()
    description = (
        f"This processor, on its fastest kernels ({best}); superseded schemes on portable C"
    )
    return [Host("host", best, list(_native.backends()), description), portable()]
