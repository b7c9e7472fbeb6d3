"""Measures flash and stack under GCC, for the README of each microcontroller's export."""

import json
from dataclasses import replace
from pathlib import Path

from twiddle.targets import all_targets, host
from twiddle.targets.firmware.machine import count_case
from twiddle.targets.mcu import Microcontroller
from twiddle.targets.workload import LONG_CASE, Workload, measured
from twiddle.toolchain import cross

OUTPUT = Path(__file__).resolve().parent.parent / "python/twiddle/targets/mcu/footprints.json"


def measure(target: Microcontroller) -> dict[str, object]:
    firmware = replace(target.firmware, compiler=cross.gcc(target.processor.architecture))
    machine, sizes = target.load(firmware.program), {}
    for algorithm in target.algorithms:
        workload = Workload(algorithm, host.portable())
        counts = (
            count_case(machine, target.name, workload, each, LONG_CASE)
            for each in measured(algorithm)
        )
        sizes[algorithm.name] = [
            firmware.code_bytes(algorithm),
            max(each.stack_bytes for each in counts),
        ]
    return {"compiler": firmware.compiler.version, "flash and stack": sizes}


if __name__ == "__main__":
    lines = [
        f"{json.dumps(each.name)}: {json.dumps(measure(each))}"
        for each in all_targets()
        if isinstance(each, Microcontroller)
    ]
    OUTPUT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
