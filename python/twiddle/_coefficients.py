"""A polynomial in a file: NumPy's .npy, or integers as text."""

import io
import re
from collections.abc import Sequence
from fractions import Fraction

from ._errors import LengthError, UnsupportedError
from ._text import decoded

_NPY = b"\x93NUMPY"


def _from_npy(data: bytes) -> list[int]:
    import numpy as np

    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception:  # NumPy's header parser raises many kinds
        raise UnsupportedError("it is a damaged .npy file, or one of Python objects") from None
    if array.dtype.kind not in "iu":
        raise UnsupportedError(f"its coefficients must be integers, not {array.dtype}")
    if array.size not in array.shape:
        raise LengthError(f"it must hold one polynomial, not an array of shape {array.shape}")
    return list(map(int, array.flat))


def _integer(word: str) -> int | None:
    """Takes 12.0 and numpy.savetxt's 1.200e+01, but not a rounded 8.38E+06, nor 1.000, which may
    be a thousand."""
    if re.fullmatch(r"[-+]?[0-9]{1,100}", word):
        return int(word)
    found = re.fullmatch(r"[-+]?[0-9]{1,15}\.([0-9]{1,30})(?:[eE]\+?([0-9]{1,2}))?", word)
    if not found or (len(found[1]) < int(found[2]) if found[2] else len(found[1]) == 3):
        return None
    value = Fraction(word)
    return int(value) if value.denominator == 1 and abs(value) < 2**53 else None


def _from_text(data: bytes) -> list[int]:
    text = decoded(data)
    if "\ufffd" in text:
        raise UnsupportedError("it is neither text nor a .npy file")
    values = []
    for number, whole in enumerate(text.splitlines(), 1):
        line = re.split(r"#(?:\s|$)", whole)[0].replace("\u2212", "-")
        if re.search(r"(?:^|[,;])\s*[,;]", line) and line.strip(" \t,;"):
            raise UnsupportedError(f"line {number} has an empty field")
        words = re.findall(r'[^\s,;\[\]{}"]+', line)
        for place, word in enumerate(words, 1):
            if (value := _integer(word)) is None:  # it may be secret, so it is not repeated
                raise UnsupportedError(
                    f"item {place} of line {number} is not an exact decimal integer"
                )
            values.append(value)
    return values


def decode(data: bytes, n: int) -> list[int]:
    """Gives n coefficients, the constant one first."""
    values = _from_npy(data) if data.startswith(_NPY) else _from_text(data)
    if len(values) != n:
        raise LengthError(f"it has {len(values)} coefficients, and the ring needs {n}")
    return values


def encode(values: Sequence[int], *, npy: bool) -> bytes:
    if not npy:
        return "".join(f"{value}\n" for value in values).encode()
    import numpy as np

    np.save(buffer := io.BytesIO(), np.array(values, np.int64))
    return buffer.getvalue()
