"""For a figure of ours, the published one that stands nearest."""

from dataclasses import dataclass

from ..targets import Row
from . import fritzmann, huang
from .table import published

_OPERATIONS = ("keygen", "encaps", "decaps")
_TRANSFORMS = ("ntt", "intt")


@dataclass(frozen=True)
class Counterpart:
    value: float
    unit: str
    paper: str  # its key in published.toml
    like_for_like: bool
    why: str

    @property
    def author(self) -> str:
        return str(published(self.paper)["author"])


def _as_kyber(subject: str) -> str:
    return subject.replace("ML-KEM-", "Kyber")


def _huang(row: Row) -> Counterpart | None:
    where = next((key for key, name in huang.TARGETS.items() if name == row.target), None)
    if where is None:
        return None
    paper, (platform, version) = published("huang"), where
    why = "theirs is measured on the hardware, and ours modelled"
    if row.op in _TRANSFORMS and row.variant in (None, "montgomery"):
        cells = paper["table1"][platform][row.variant or version]
        return Counterpart(min(cells[_TRANSFORMS.index(row.op)]), "cycles", "huang", True, why)
    cells = paper["table2"][platform][version].get(_as_kyber(row.subject))
    if row.op not in _OPERATIONS or not cells:
        return None
    same = row.subject.startswith("Kyber") and not row.subject.endswith("90s")
    if not same:
        why = "our AES has no tables" if "90s" in row.subject else "theirs is round-3 Kyber"
    return Counterpart(1000 * cells[_OPERATIONS.index(row.op)], "cycles", "huang", same, why)


def _fritzmann(row: Row) -> Counterpart | None:
    builds, paper = list(fritzmann.BUILDS.values()), published("fritzmann")
    if (name := row.target.removesuffix(":plus")) not in builds:
        return None
    subject, why = _as_kyber(row.subject), "their core has hardware loops"
    if row.op in _TRANSFORMS and name in fritzmann.ENDS.values():
        cells = paper["table2"].get("Kyber512" if subject.startswith("Kyber") else subject)
        value = cells and cells[name == builds[-1]][_TRANSFORMS.index(row.op)]
    elif row.op in _OPERATIONS:
        cells = paper["table5"].get(subject)
        value = cells and cells[builds.index(name)][_OPERATIONS.index(row.op)]
        why = f"theirs is the scheme's round 2, and {why}"
    else:
        return None
    return Counterpart(value, "cycles", "fritzmann", False, why) if value else None


def _derya(row: Row) -> Counterpart | None:
    ops, units = (*_TRANSFORMS, "multiply"), row.target.removeprefix("polymul:")
    cells = published("derya")["cycles"].get(units, {}).get(row.subject)
    if not cells or row.op not in ops:
        return None
    why = "the same ring and units, without I/O"
    return Counterpart(cells[ops.index(row.op)], "cycles", "derya", True, why)


def _urquhart(row: Row) -> Counterpart | None:
    form = {"otbn": "optimised", "otbn:stock": "baseline"}.get(row.target)
    if form is None or row.op not in _TRANSFORMS:
        return None
    value, why = published("urquhart")["kinds"][row.op][form][-1], "ours are cycles"
    return Counterpart(value, "instructions", "urquhart", False, why)


def _cupqc(row: Row) -> Counterpart | None:
    cells = published("cupqc")["millions_a_second"].get(row.subject)
    if (row.target, row.mode) != ("cuda", "batch") or row.op not in _OPERATIONS or not cells:
        return None
    why = "theirs is on an H100, in batches of a million"
    return Counterpart(1000 / cells[_OPERATIONS.index(row.op)], "ns", "cupqc", False, why)


def counterpart(row: Row) -> Counterpart | None:
    found = (find(row) for find in (_huang, _fritzmann, _derya, _urquhart, _cupqc))
    return next(filter(None, found), None)


def area_counterpart(target: str) -> Counterpart | None:
    why = "theirs is by Vivado, and ours by Yosys"
    if blocks := published("derya")["area"].get(target.removeprefix("polymul:")):
        return Counterpart(blocks["overall"][1][0], "LUTs", "derya", False, why)
    if system := fritzmann.SYSTEMS.get(target):
        value = published("fritzmann")["table7"][system][0]
        return Counterpart(value, "LUTs", "fritzmann", False, f"{why}; theirs is a whole system")
    return None
