"""Where a run's cycles go, by the names of its functions.

A function that does two jobs counts for one: sampling a matrix entry includes its product where a
back end does both at once. What matches nothing (copying, comparing, wiping) is the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from .costs import Row

_PATTERNS = {
    "hash": "keccak|sponge|sha256|sha512|aes_|sub_bytes|transpose",
    "sampling": "entry|accept|noise|binomial|uniform|sample",
    "packing": "encode(?!d)|decode|compress|message|pack|append|lift",
    "arithmetic": "ntt|product|factor|forward|inverse|transform|rounds|reverse|sum_|dot|^add$"
    "|subtract|saber_prepare|saber_finish",
}


def with_phases(row: Row, costs: Iterable[tuple[str, int]], runs: int) -> Row:
    """`costs` are the names and cycles of functions, over all the runs."""
    by_name: Counter[str] = Counter()
    for name, cycles in costs:
        by_name[name] += cycles
    spent: Counter[str] = Counter()
    for name, cycles in by_name.items():
        spent[next((k for k, words in _PATTERNS.items() if re.search(words, name)), "")] += cycles
    return replace(
        row,
        hash_cycles=round(spent["hash"] / runs),
        arithmetic_cycles=round(spent["arithmetic"] / runs),
        sampling_cycles=round(spent["sampling"] / runs),
        packing_cycles=round(spent["packing"] / runs),
    )
