"""The algorithms, and the sizes of what they take and give."""

from dataclasses import dataclass

from ._errors import UnsupportedError


@dataclass(frozen=True)
class Algorithm:
    name: str
    k: int
    ek_bytes: int
    dk_bytes: int
    ct_bytes: int
    oid: str
    seed_bytes: int = 64
    coins_bytes: int = 32
    ss_bytes: int = 32


ML_KEM = (
    Algorithm("ML-KEM-512", 2, 800, 1632, 768, "2.16.840.1.101.3.4.4.1"),
    Algorithm("ML-KEM-768", 3, 1184, 2400, 1088, "2.16.840.1.101.3.4.4.2"),
    Algorithm("ML-KEM-1024", 4, 1568, 3168, 1568, "2.16.840.1.101.3.4.4.3"),
)
ALGORITHMS = ML_KEM
DEFAULT = "ML-KEM-768"

_BY_NAME = {algorithm.name.lower(): algorithm for algorithm in ALGORITHMS}


def find_algorithm(name: str) -> Algorithm:
    """Looks a name up, in any case."""
    try:
        return _BY_NAME[name.lower()]
    except (KeyError, AttributeError):
        names = ", ".join(algorithm.name for algorithm in ALGORITHMS)
        # Only what looks like a name is echoed: anything else here is most likely a swapped seed.
        plausible = isinstance(name, str) and len(name) < 32
        given = repr(name) if plausible else f"of type {type(name).__name__}"
        raise UnsupportedError(f"unknown algorithm {given}. Choose from: {names}") from None
