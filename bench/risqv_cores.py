"""Our core beside CV32E40P under one flow, and what each of our own instructions saves and costs.

With --fmax it also places and routes CV32E40P and our base core.
"""

import sys
from collections import Counter

import cv32e40p

from twiddle._algorithms import DEFAULT, find_algorithm
from twiddle.targets import Operation, host
from twiddle.targets.firmware.machine import operate
from twiddle.targets.risqv import Core, simulation
from twiddle.targets.risqv.variants import TOP, VARIANTS
from twiddle.targets.workload import MAIN_OPERATIONS, Workload
from twiddle.toolchain import sources, synthesis

CORES = {each.name: Core(each) for each in VARIANTS}
ALGORITHM = find_algorithm(DEFAULT)

# The kernels that each instruction serves. One that has two is counted for the one that does more.
KERNELS = {
    "pq.cbd": ("noise_add32",),
    "pq.rej": ("risqv_accept",),
    "pq.unpack": ("sum_add_encoded", "risqv_decompress10", "poly_add_message"),
    "pq.pack": ("ntt_encode", "risqv_compress10", "risqv_compress4", "risqv_to_message4"),
    "pq.mul_cross": ("risqv_add_product", "risqv_factor"),
}


def cycles_beside_cv32e40p() -> None:
    ours, workload, case = CORES["risqv:off"], Workload(ALGORITHM, host.portable()), range(1)
    theirs = simulation.model(cv32e40p.rtl(), {})
    for operation in MAIN_OPERATIONS:
        counts = []
        for library in (None, theirs):
            core = simulation.Simulation(ours.variant, ours.firmware.program, library=library)
            _, outputs = operate(
                core, core.call, ALGORITHM, operation, workload.inputs(operation, case)
            )
            workload.verify(ours.name, operation, outputs, case)
            counts.append(core.status.cycles)
        print(f"{operation.label}: {counts[0]:,} cycles on risqv:off, {counts[1]:,} on CV32E40P")


def _spent(target: str, operation: Operation) -> Counter[str]:
    return Counter(
        {each.name: each.cycles for each in CORES[target].profile(ALGORITHM, operation).functions}
    )


def _luts(top: str, **parameters: int) -> float:
    return synthesis.area(top, parameters, sources.rtl("risqv"))["lut"]


def our_instructions() -> None:
    saved = [_spent("risqv", each) - _spent("risqv:plus", each) for each in MAIN_OPERATIONS]
    for i, (name, kernels) in enumerate(KERNELS.items()):
        if name == "pq.mul_cross":
            luts = _luts("twiddle_pq_ntt", Cross=1) - _luts("twiddle_pq_ntt", Cross=0)
        else:
            luts = _luts("twiddle_pq_fields", Ops=1 << i)
        cycles = " / ".join(f"{sum(each[f'twiddle_{k}'] for k in kernels):,}" for each in saved)
        print(f"{name}: saves {cycles} cycles of {ALGORITHM.name}, and takes {luts} LUTs by itself")


if __name__ == "__main__":
    print("Cycles are counted by RTL simulation. Area and clock are estimated.")
    cycles_beside_cv32e40p()
    our_instructions()
    for title, parameters, rtl in (
        ("CV32E40P", {}, cv32e40p.rtl()),
        ("risqv:off", CORES["risqv:off"].variant.parameters, None),
    ):
        figures = synthesis.figures("risqv", TOP, parameters, fmax="--fmax" in sys.argv, rtl=rtl)
        print(f"{title}: {', '.join(f'{figures[key]} {key}' for key in figures if key != 'tools')}")
