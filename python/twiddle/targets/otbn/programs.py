"""The programs in otbn/, linked."""

from collections.abc import Sequence
from functools import cache

from ... import otbn
from ...toolchain import sources

HASHING = ("mlkem/sponge.s", "mlkem/keccak.s")


def texts(names: Sequence[str]) -> dict[str, str]:
    return {name: (sources.ROOT / "otbn" / name).read_text("utf-8") for name in names}


def mlkem_files(kernels: str) -> tuple[str, ...]:
    """`kernels` is the folder of the arithmetic."""
    shared = (f"mlkem/{name}.s" for name in ("mlkem", "pke", "sample", "memory"))
    own = (f"{kernels}/{name}.s" for name in ("ntt_looped", "products", "packing"))
    return (*shared, *HASHING, *own)


@cache
def linked(names: tuple[str, ...], instructions: otbn.InstructionSet) -> otbn.Program:
    return otbn.assemble(texts(names), instructions)
