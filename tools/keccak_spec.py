"""The constants and the lane movement of Keccak-f[1600], derived as FIPS 202 defines them."""

from functools import cache
from typing import NamedTuple

ROUNDS = 24


class Source(NamedTuple):
    """Where rho and pi take one input of chi from."""

    lane: int
    rotation: int

    @property
    def column(self) -> int:
        return self.lane % 5


def round_constants() -> list[int]:
    """Algorithms 5 and 6: the output of an 8-bit LFSR, spread over the bits 2^j - 1."""
    constants = []
    register = 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = (register << 1) ^ (0x171 if register & 0x80 else 0)
        constants.append(constant)
    return constants


@cache
def rotations() -> list[int]:
    """Algorithm 2: the left rotation of lane x + 5y."""
    offsets = [0] * 25
    x, y = 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def plane_sources(y: int) -> list[Source]:
    """Algorithm 3: the five lanes that chi combines into plane y."""
    lanes = [(x + 3 * y) % 5 + 5 * x for x in range(5)]
    return [Source(lane, rotations()[lane]) for lane in lanes]
