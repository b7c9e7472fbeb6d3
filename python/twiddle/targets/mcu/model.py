"""What a cycle model is given, and what it gives."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Block:
    """Instructions that run straight through."""

    address: int
    code: bytes

    @property
    def end(self) -> int:
        return self.address + len(self.code)


@dataclass(frozen=True)
class Cost:
    instructions: int
    cycles: int
    variable: int = 0  # instructions whose time depends on their operands


class Model(Protocol):
    def inside(self, block: Block) -> Cost:
        """The cost of a block on its own."""

    def between(self, block: Block, following: Block | None) -> int:
        """The further cycles of going from one block to the next, or of leaving the last."""

    def moves_sp(self, block: Block) -> bool: ...
