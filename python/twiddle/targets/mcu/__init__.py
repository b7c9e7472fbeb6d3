"""Cortex-M3 and RV32IM: their machine code under emulation, with modelled cycles.

The modules that need the `mcu` extra are imported on use, so `export` works without it.
"""

import difflib
import importlib.util
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..._algorithms import KYBER, KYBER_90S, ML_KEM, Algorithm
from ..._buffers import Readable, Writable
from ..._errors import UnsupportedError
from ...toolchain import cross, packages
from .. import host
from ..base import Operation, Profile, Row, Target
from ..items import run_each
from ..workload import LONG_CASE, Workload, measured
from . import export
from .firmware import Firmware
from .processors import CORTEX_M3, RV32IM, Processor

if TYPE_CHECKING:
    from .machine import Count, Machine

_PACKAGES = {
    "ziglang": "ziglang",
    "unicorn": "unicorn",
    "capstone": "capstone",
    "elftools": "pyelftools",
}
_GOALS = {"speed": "fewest cycles", "stack": "least memory"}


def _argument(machine: "Machine", text: str) -> int:
    if found := re.fullmatch(r"buffer:([0-9]{1,7})", text):
        return machine.place(bytes(int(found[1])))
    if re.fullmatch(r"-?(0x[0-9a-fA-F]{1,8}|[0-9]{1,10})", text):
        value = int(text, 16 if "x" in text else 10)
        if -(2**31) <= value < 2**32:
            return value
    if text in machine.program.symbols:
        return machine.program.symbols[text]
    raise UnsupportedError(f"the argument {text!r} is not a 32-bit number, a symbol or buffer:SIZE")


class Microcontroller(Target):
    algorithms = ML_KEM + KYBER + KYBER_90S

    def __init__(self, processor: Processor, goal: str) -> None:
        self.processor, self.backend = processor, f"{processor.kernels}_{goal}"
        self.name = processor.name + ("" if goal == "speed" else f":{goal}")
        self.description = f"{processor.title} under emulation, built for the {_GOALS[goal]}"

    def missing(self) -> str | None:
        absent = [
            name for module, name in _PACKAGES.items() if not importlib.util.find_spec(module)
        ]
        return (
            f"it needs {', '.join(absent)}. Install Twiddle's mcu extra: pip install '.[mcu]' in "
            "a clone"
            if absent
            else None
        )

    @cached_property
    def firmware(self) -> Firmware:
        return Firmware(
            self.processor, self.backend, self.algorithms, cross.clang(self.processor.architecture)
        )

    def machine(self) -> "Machine":
        from .machine import Machine

        return Machine(self.processor, self.firmware.program)

    def run(
        self,
        algorithm: Algorithm,
        operation: Operation,
        inputs: Sequence[Readable],
        outputs: Sequence[Writable],
        status: Writable,
    ) -> None:
        from .calls import operate

        machine = self.machine()
        run_each(
            partial(operate, machine, machine.call, algorithm, operation), inputs, outputs, status
        )

    def _row(self, subject: str, op: str, counts: Sequence["Count"]) -> Row:
        return Row(
            self.name,
            self.backend,
            subject,
            op,
            "model",
            cycles=round(statistics.mean(each.cycles for each in counts)),
            instructions=round(statistics.mean(each.instructions for each in counts)),
            stack_bytes=max(each.stack_bytes for each in counts),
            model_error=self.processor.model_error,
        )

    def measure(self, algorithm: Algorithm, seeds: int) -> Iterator[Row]:
        from .calls import count_case

        machine, workload = self.machine(), Workload(algorithm, host.portable())
        code_bytes = self.firmware.code_bytes(algorithm)
        for operation in measured(algorithm):
            *counts, long = (
                count_case(machine, self.name, workload, operation, i)
                for i in (*range(seeds), LONG_CASE)
            )
            row = self._row(algorithm.name, operation.label, counts)
            stack_bytes = max(each.stack_bytes for each in (*counts, long))
            yield replace(row, mode="single", stack_bytes=stack_bytes, code_bytes=code_bytes)
        yield from (replace(row, subject=algorithm.name) for row in self._kernel_rows)

    @cached_property
    def _kernel_rows(self) -> list[Row]:
        from .calls import count_kernels

        kernels = count_kernels(self.machine(), self.name)
        return [
            replace(
                self._row("", op, [count]),
                variant=variant,
                code_bytes=self.firmware.program.size_of(each.name for each in count.functions),
            )
            for op, variant, count in kernels
        ]

    def profile(self, algorithm: Algorithm, operation: Operation) -> Profile:
        from .calls import count_case

        count = count_case(
            self.machine(), self.name, Workload(algorithm, host.portable()), operation, 0
        )
        return Profile(self._row(algorithm.name, operation.label, [count]), count.functions)

    def profile_program(
        self, elf: bytes, function: str, arguments: Sequence[str], limit: int
    ) -> Profile:
        from ...toolchain.program import Program
        from .machine import Machine

        program = Program(elf)
        quick, counted = (Machine(self.processor, program, limit) for _ in range(2))
        if function not in program.functions:
            if same := [name for name in program.functions if name.startswith(f"{function}@")]:
                raise UnsupportedError(
                    f"several functions have that name. Choose from: {', '.join(same)}"
                )
            close = difflib.get_close_matches(function, program.functions)
            hint = (
                f"Did you mean {' or '.join(close)}?"
                if close
                else "It may be inlined, or stripped."
            )
            raise UnsupportedError(f"it has no function {function!r}. {hint}")
        quick.call(function, *(_argument(quick, each) for each in arguments))  # finds a hang sooner
        count = counted.count(function, *(_argument(counted, each) for each in arguments))
        notes = [f"It returned {count.result}."]
        if count.variable:
            notes.append(
                f"The time of {count.variable:,} divisions or long multiplications depends on "
                "their operands, which the model does not follow."
            )
        return Profile(
            replace(self._row(function, "call", [count]), backend="elf"), count.functions, notes
        )

    def tools(self) -> dict[str, str]:
        return {
            "cross compiler": f"{self.firmware.compiler.version} {self.firmware.level}",
            **{name: str(packages.version(name)) for name in ("unicorn", "capstone")},
            f"{self.processor.name} model": self.processor.model,
        }

    def export(self, algorithms: Sequence[Algorithm]) -> dict[str, bytes]:
        return export.folder(self.name, self.processor, self.backend, algorithms)


def targets() -> list[Target]:
    return [
        Microcontroller(processor, goal) for processor in (CORTEX_M3, RV32IM) for goal in _GOALS
    ]
