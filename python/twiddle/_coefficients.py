"""A polynomial in a file: NumPy's .npy, or integers as text."""

import io
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from ._errors import LengthError, UnsupportedError
from ._text import decoded

MAX_LINES = 300_000

_WORD = re.compile(r"""[^\s,;\[\]{}()"']+""")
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


def _is_heading(line: str, words: list[str]) -> bool:
    """Names of columns, or a title; but not a line of numbers with a flaw."""
    if re.match(r"\s*(?:,|;|1\W+x\b)", line):  # as pandas names its index, or as 1, x, x^2
        return True
    numeric = [bool(re.match(r"\W*[0-9]", word)) for word in words]
    return not words or (not numeric[0] and 2 * sum(numeric) <= len(words))


def _rows(text: str, most: int) -> list[list[int]]:
    rows: list[list[int]] = []
    text = re.sub(r"^\w{1,40} ?= ?(?:[\w.]{0,20}\()?(?=[\[{])", "", text.rstrip(), count=1)  # a = [
    lines, count = text.splitlines(), 0
    if len(lines) > MAX_LINES:
        raise LengthError(f"it has over {MAX_LINES:,} lines")
    for number, whole in enumerate(lines, 1):
        line = whole.partition("# ")[0].removesuffix("#").replace("\u2212", "-")
        if not (words := [found[0] for found in islice(_WORD.finditer(line), most + 1)]):
            continue
        if (count := count + len(words)) > most:
            raise LengthError(f"it has over {most:,} items, far more than the ring needs")
        if not rows and number < len(lines) and _is_heading(line, words):
            continue
        if re.search(r"\( *[0-9.]+ *\)", line):
            raise UnsupportedError(f"line {number} has a number in parentheses. If negative, use -")
        if re.search(r"(?:^|[,;])\s*[,;]", line):
            raise UnsupportedError(f"line {number} has an empty field")
        values = list(map(_integer, words))
        if None in values:  # it may be secret, so it is not repeated
            raise UnsupportedError(
                f"item {values.index(None) + 1} of line {number} is not an exact decimal integer"
            )
        rows.append([each for each in values if each is not None])
    return rows


def _from_text(data: bytes, n: int) -> list[int]:
    text = decoded(data)
    if "\0" in text or "\ufffd" in text.partition("\n")[2] or not re.search("[0-9]", text):
        raise UnsupportedError("it is neither text with numbers nor a .npy file")
    rows = _rows(text, 4 * n + 1000)
    if text.startswith(",") and [len(row) for row in rows] == [n + 1]:
        return rows[0][1:]  # after pandas' index
    if len(rows) == 2 and rows[0] == list(range(n)) and len(rows[1]) == n:
        return rows[1]  # under a header of the powers
    for powers in (0, 1):
        if len(rows) == n and all(len(row) == 2 and row[powers] == i for i, row in enumerate(rows)):
            return [row[1 - powers] for row in rows]  # beside a column of them
    return [value for row in rows for value in row]


def decode(data: bytes, n: int) -> list[int]:
    """Gives n coefficients, the constant one first."""
    values = _from_npy(data) if data.startswith(_NPY) else _from_text(data, n)
    if len(values) != n:
        raise LengthError(f"it has {len(values)} coefficients, and the ring needs {n}")
    return values


def encode(values: Sequence[int], *, npy: bool) -> bytes:
    if not npy:
        return "".join(f"{value}\n" for value in values).encode()
    import numpy as np

    np.save(buffer := io.BytesIO(), np.array(values, np.int64))
    return buffer.getvalue()
