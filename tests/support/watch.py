"""Runs an emulated call under the hooks of emulator_watch.c."""

import ctypes
from dataclasses import dataclass, replace
from functools import cache

import unicorn
from unicorn import arm64_const as arm64
from unicorn import arm_const as arm
from unicorn import riscv_const as riscv
from unicorn.unicorn_py3.unicorn import uclib

from support import ROOT, run, tool
from twiddle.lab.toolchain.cache import built
from twiddle.targets.firmware.machine import STACK_BYTES

FAULTS = [
    None,
    "sp invalid",
    "access below sp",
    "register not preserved",
    "reserved register changed",
    "misaligned access",
    "calls too deep",
]
RESERVED_VALUE = 0x5A5A5A5A


class State(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("read_register", "write_register")),
        ("functions", ctypes.POINTER(ctypes.c_uint32)),
        *((name, ctypes.c_uint64) for name in ("digest", "instructions")),
        *(
            (name, ctypes.c_uint32)
            for name in (
                "fault",
                "fault_at",
                "sp",
                "link",
                "arm_status",
                "kept_count",
                "reserved_count",
            )
        ),
        ("kept", ctypes.c_int * 16),
        ("reserved", ctypes.c_int * 2),
        *(
            (name, ctypes.c_uint32)
            for name in (
                "reserved_value",
                "sp_alignment",
                "call_alignment",
                "aligned_only",
                "stack_bottom",
                "stack_top",
            )
        ),
        ("private", ctypes.c_uint32 * (5 + 32 * 17)),
    )


@dataclass(frozen=True)
class Convention:
    kept: list
    reserved: list
    scratch: list
    sp_alignment: int
    call_alignment: int
    aligned_only: bool
    kept_at_the_end: tuple = ()  # as `kept`, but not checked at each inner call


ARM = Convention(
    [arm.UC_ARM_REG_R0 + i for i in range(4, 12)],
    [],
    [arm.UC_ARM_REG_R0 + i for i in (1, 2, 3, 12)],
    4,
    8,
    False,
)
RISCV = Convention(
    [riscv.UC_RISCV_REG_X0 + i for i in (8, 9, *range(18, 28))],
    [riscv.UC_RISCV_REG_GP, riscv.UC_RISCV_REG_TP],
    [riscv.UC_RISCV_REG_X0 + i for i in (5, 6, 7, *range(11, 18), *range(28, 32))],
    16,
    16,
    True,
)
AARCH64 = Convention(
    [*(arm64.UC_ARM64_REG_X0 + i for i in range(19, 29)), arm64.UC_ARM64_REG_X29],
    [arm64.UC_ARM64_REG_X18],
    [
        *(arm64.UC_ARM64_REG_X0 + i for i in range(1, 18)),
        *(arm64.UC_ARM64_REG_Q0 + i for i in range(32)),
    ],
    16,
    16,
    False,
    tuple(arm64.UC_ARM64_REG_D0 + i for i in range(8, 16)),
)
CONVENTIONS = {
    "aarch64:n1": AARCH64,
    "aarch64:v2": AARCH64,
    "cortex-m0": replace(ARM, aligned_only=True),
    "cortex-m3": ARM,
    "cortex-m4": ARM,
    "rv32im": RISCV,
}


@dataclass(frozen=True)
class Watched:
    result: int
    trace: tuple
    fault: str | None
    left_behind: tuple  # the stack, and the scratch registers


@cache
def hooks():
    command = [tool("cc"), "-O2", "-shared", "-fPIC", "watch.c", "-o", "watch.so"]
    files = {"watch.c": (ROOT / "tests/support/emulator_watch.c").read_bytes()}
    library = ctypes.CDLL(
        str(built("watch", files, command, lambda folder: run(*command, cwd=folder)) / "watch.so")
    )
    assert ctypes.c_uint32.in_dll(library, "watch_bytes").value == ctypes.sizeof(State)
    return library


def watched(machine, function, *arguments, rules=None):
    """The hooks stay, so a machine is good for one call. Unicorn can run hooked code wrongly, so
    check the call's answer too."""
    cpu, core, rules = machine.cpu, machine.core, rules or CONVENTIONS[machine.processor.name]
    kept, bottom = [*rules.kept, core.sp], machine.stack_top - STACK_BYTES
    starts = [*machine.program.functions.values(), 0]
    state = State(
        read_register=ctypes.cast(uclib.uc_reg_read, ctypes.c_void_p),
        write_register=ctypes.cast(uclib.uc_reg_write, ctypes.c_void_p),
        functions=(ctypes.c_uint32 * len(starts))(*starts),
        sp=core.sp,
        link=core.link,
        arm_status=arm.UC_ARM_REG_CPSR * core.thumb,
        kept=tuple(kept),
        kept_count=len(kept),
        reserved=tuple(rules.reserved),
        reserved_count=len(rules.reserved),
        reserved_value=RESERVED_VALUE,
        sp_alignment=rules.sp_alignment,
        call_alignment=rules.call_alignment,
        aligned_only=rules.aligned_only,
        stack_bottom=bottom,
        stack_top=machine.stack_top,
    )
    preserved = [*rules.kept, *rules.kept_at_the_end]
    for register in preserved + rules.reserved:
        cpu.reg_write(register, RESERVED_VALUE)
    for kind, hook in (
        (unicorn.UC_HOOK_CODE, hooks().on_instruction),
        (unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, hooks().on_access),
    ):
        handle = ctypes.c_size_t()
        assert (
            uclib.uc_hook_add(cpu._uch, ctypes.byref(handle), kind, hook, ctypes.byref(state), 1, 0)
            == 0
        )
    result = machine.call(function, *arguments)
    assert state.instructions > 0
    fault = (
        FAULTS[state.fault]
        and f"{FAULTS[state.fault]} in {machine.program.function_at(state.fault_at)}"
    )
    if {cpu.reg_read(register) for register in preserved} != {RESERVED_VALUE}:
        fault = fault or f"register not preserved in {function}"
    left_behind = (
        machine.read(bottom, STACK_BYTES),
        [cpu.reg_read(each) for each in rules.scratch],
    )
    return Watched(result, (state.instructions, state.digest), fault, left_behind)


def differences(name, runs):
    """What tells watched runs of one call apart, and each breach of the calling convention."""
    found = {each.fault for each in runs if each.fault}
    if len({each.trace for each in runs}) != 1:
        found.add(f"{name}: trace")
    if any(each.left_behind != runs[0].left_behind for each in runs):
        found.add(f"{name}: residue")
    return found
