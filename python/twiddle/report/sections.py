"""The four comparisons. Each figure says how it was obtained."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias
from xml.etree.ElementTree import Element

from .._algorithms import DEFAULT
from .._results import Area
from .._rings import ML_KEM_RING
from ..papers.counterparts import Counterpart, area_counterpart, counterpart
from ..targets import Row
from . import plots
from .markup import Node, folded, table, tag

Exchange: TypeAlias = Mapping[str, Row]  # one target's rows for an algorithm, by operation

OPERATIONS = ("keygen", "encaps", "decaps")
METHODS = {"timed": "timed", "model": "modelled", "rtl": "RTL simulation", "simulator": "simulated"}
PHASES = ("hashing", "arithmetic", "sampling", "packing", "the rest")


def _count(value: float | None) -> str:
    return "" if value is None else f"{value:,.1f}".removesuffix(".0")


def _cost(row: Row | None) -> str:
    if row is not None and row.ns is not None:
        return f"{row.ns / 1000:,.2f} µs" if row.ns >= 1000 else f"{row.ns:.3g} ns"
    return "" if row is None else _count(row.cycles_with_io if row.cycles is None else row.cycles)


def _how(row: Row) -> str:
    partial = row.cycles is None and row.cycles_with_io is not None
    notes = [row.model_error, "without the host's work" if partial else None]
    return ", ".join(filter(None, [METHODS.get(row.method, row.method), *notes]))


def _label(row: Row) -> str:
    mode = (
        "" if row.mode in (None, "single") else f"{row.mode}{f' of {row.batch}' * bool(row.batch)}"
    )
    notes = ", ".join(filter(None, [mode, row.variant]))
    return f"{row.target} ({notes})" if notes else row.target


def _over(ours: str, theirs: Counterpart | None) -> Node:
    return ours if theirs is None else tag("span", ours, tag("small", _count(theirs.value)))


def _paired(row: Row | None) -> Node:
    return "" if row is None else _over(_cost(row), counterpart(row))


def _source(found: Iterable[Counterpart | None]) -> list[Node]:
    """Whose the published figures are, and whether they are like for like."""
    if (first := next(filter(None, found), None)) is None:
        return ["none", ""]
    verdict = tag("b", "Yes" if first.like_for_like else "No")
    return [f"{first.author}, in {first.unit}", tag("span", verdict, f": {first.why}")]


def exchanges(rows: Iterable[Row]) -> dict[str, list[Exchange]]:
    """By algorithm, the default one first. A row that comes again starts a new line."""
    found: dict[str, list[dict[str, Row]]] = {}
    latest: dict[tuple[str, str], dict[str, Row]] = {}
    for row in sorted(rows, key=lambda row: row.subject != DEFAULT):
        if row.op in (*OPERATIONS, "decaps-prechecked"):
            key = row.subject, _label(row)
            if key not in latest or row.op in latest[key]:
                latest[key] = {}
                found.setdefault(row.subject, []).append(latest[key])
            latest[key][row.op] = row
    return {subject: list(lines) for subject, lines in found.items()}


def _first(exchange: Exchange) -> Row:
    return next(iter(exchange.values()))


def total_cycles(exchange: Exchange) -> float | None:
    cycles = [exchange[op].cycles if op in exchange else None for op in OPERATIONS]
    return sum(filter(None, cycles)) if all(cycles) else None


def _by_subject(parts: Mapping[str, Sequence[Node]]) -> list[Element]:
    filled = {subject: nodes for subject, nodes in parts.items() if nodes}
    if not filled:
        return [tag("p", "These results have no such figures.")]
    first, *others = (folded(name, *nodes, shown=True) for name, nodes in filled.items())
    return [first, *[folded("Other algorithms", *others)] * bool(others)]


def operations(rows: Sequence[Row]) -> Iterator[Element]:
    yield tag("h2", "Cost of each operation")
    yield tag(
        "p",
        "Cycles, unless a unit of time is shown, with all input checks and wiping. The small "
        "figure under ours is the published one.",
    )
    headings = ["target", *OPERATIONS, "prechecked", "ours is", "published", "like for like"]
    parts = {}
    for subject, group in exchanges(rows).items():
        lines = (
            [
                _label(_first(each)),
                *(_paired(each.get(op)) for op in (*OPERATIONS, "decaps-prechecked")),
                _how(_first(each)),
                *_source(map(counterpart, each.values())),
            ]
            for each in group
        )
        parts[subject] = [table(headings, lines, range(1, 5))]
    yield from _by_subject(parts) if parts else []
    kernels = {
        replace(row, subject=""): row
        for row in sorted(rows, key=lambda row: row.subject == DEFAULT)
        if row.op not in (*OPERATIONS, "decaps-prechecked")
    }
    if kernels:
        headings = ["target", "subject", "kernel", "ours", "ours is", "published", "like for like"]
        cells = (
            [
                _label(row),
                row.subject,
                row.op,
                _paired(row),
                _how(row),
                *_source([counterpart(row)]),
            ]
            for row in sorted(kernels.values(), key=lambda row: row.target)
        )
        yield folded("NTTs and other kernels", table(headings, cells, range(3, 4)), shown=not parts)


def _shares(row: Row) -> list[float]:
    named = (row.hash_cycles, row.arithmetic_cycles, row.sampling_cycles, row.packing_cycles)
    shares = [min(1, (each or 0) / (row.cycles or 1)) for each in named]
    return [*shares, max(0, 1 - sum(shares))]


def _bar(row: Row | None) -> Node:
    if row is None or not row.cycles or row.hash_cycles is None:
        return ""
    pieces = (
        tag(
            "span",
            f"{share:.0%}" * (share >= 0.11),
            class_=f"phase{i}",
            style=f"width:{share:.2%}",
            title=f"{name}: {share:.1%}",
        )
        for i, (name, share) in enumerate(zip(PHASES, _shares(row), strict=True))
    )
    return tag("div", *pieces, class_="bar")


def phases(rows: Sequence[Row]) -> Iterator[Element]:
    yield tag("h2", "Where the cycles go")
    yield tag(
        "p",
        "By function, on the targets that count all of an operation's cycles. A function that "
        "samples the matrix and multiplies by it counts as sampling. The rest is copying, "
        "comparing and wiping. There is no published split to compare with.",
    )
    keys = (tag("span", name, class_=f"phase{i}") for i, name in enumerate(PHASES))
    yield tag("p", *keys, class_="key")
    parts = {}
    for subject, group in exchanges(each for each in rows if each.hash_cycles is not None).items():
        lines = (
            [_label(_first(each)), *(_bar(each.get(op)) for op in OPERATIONS), _how(_first(each))]
            for each in group
        )
        parts[subject] = [table(["target", *OPERATIONS, "ours is"], lines, range(0))]
    yield from _by_subject(parts)


def _plot(points: Iterable[plots.Point], across: str, up: str) -> Node:
    """An image, so that nothing in it can act on the page."""
    if plots.missing() or not (usable := [each for each in points if each.x > 0 and each.y > 0]):
        return ""
    encoded = base64.b64encode(plots.scatter(usable[:40], across, up)).decode()
    return tag("img", src=f"data:image/svg+xml;base64,{encoded}", alt=f"{up} against {across}")


def memory(rows: Sequence[Row]) -> Iterator[Element]:
    yield tag("h2", "Speed against stack and code size")
    yield tag(
        "p",
        "Cycles are keygen, encaps and decaps together. Stack is the peak of any, and code is text "
        "and constants for all; both are counted on the real machine code. OTBN has no stack.",
    )
    parts: dict[str, list[Node]] = {}
    for subject, group in exchanges(rows).items():
        sized = [
            (_first(each), cycles, max(row.stack_bytes or 0 for row in each.values()))
            for each in group
            if (cycles := total_cycles(each)) and _first(each).code_bytes
        ]
        stacks = (plots.Point(_label(row), stack, cycles) for row, cycles, stack in sized)
        codes = (plots.Point(_label(row), row.code_bytes or 0, cycles) for row, cycles, _ in sized)
        lines = [
            [_label(row), *map(_count, (cycles, stack or None, row.code_bytes)), _how(row)]
            for row, cycles, stack in sized
        ]
        pictures = (
            []
            if len(lines) < 2
            else [
                _plot(stacks, "bytes of stack", "cycles"),
                _plot(codes, "bytes of code", "cycles"),
            ]
        )
        headings = ["target", "cycles", "stack bytes", "code bytes", "cycles are"]
        parts[subject] = [tag("figure", *pictures), table(headings, lines, range(1, 4))] * bool(
            lines
        )
    yield from _by_subject(parts)


def _hardware(
    title: str, latencies: Sequence[Sequence[Row]], areas: Mapping[str, Area]
) -> list[Node]:
    """Each latency is the sum of some rows of one target."""
    points, lines = [], []
    for rows in (each for each in latencies if each[0].target in areas):
        area, cycles = areas[rows[0].target], sum(row.cycles or 0 for row in rows)
        points.append(plots.Point(area.target, area.lut, cycles))
        luts, theirs = area_counterpart(area.target), list(filter(None, map(counterpart, rows)))
        latency = replace(theirs[0], value=sum(each.value for each in theirs)) if theirs else None
        if luts and latency:
            points.append(plots.Point(area.target, luts.value, latency.value, published=True))
        paired = (_over(_count(cycles), latency if luts else None), _over(_count(area.lut), luts))
        others = map(_count, (area.ff, area.dsp, area.bram, area.fmax_mhz))
        source = _source([luts and replace(luts, unit="cycles and LUTs")])
        lines.append([area.target, *paired, *others, *source])
    headings = ["target", "cycles", "LUT", "FF", "DSP", "BRAM", "MHz", "published", "like for like"]
    picture = tag("figure", _plot(points, "LUTs", "cycles"))
    return [tag("h3", title), picture, table(headings, lines, range(1, 7))] * bool(lines)


def area(rows: Sequence[Row], areas: Mapping[str, Area], borrowed: Sequence[str]) -> Iterator[Node]:
    yield tag("h2", "Area against latency")
    simulated = [row for row in rows if row.method == "rtl" and row.cycles]
    products = [row for row in simulated if row.op == "multiply" and "," in row.subject]
    ring = min(
        (row.subject for row in products), key=lambda each: each != ML_KEM_RING.name, default=""
    )
    subject, group = next(iter(exchanges(simulated).items()), ("", []))
    cores = [[each[op] for op in OPERATIONS] for each in group if total_cycles(each)]
    parts = [
        *_hardware(
            f"Multipliers: a product in the ring {ring}",
            [[row] for row in products if row.subject == ring],
            areas,
        ),
        *_hardware(f"Cores: keygen, encaps and decaps of {subject}", cores, areas),
    ]
    taken = ", ".join(name for name in borrowed if any(row.target == name for row in simulated))
    yield tag(
        "p",
        "Cycles are counted by RTL simulation. Area is estimated by Yosys for Xilinx 7-series, and "
        "the clock by nextpnr for an ECP5."
        if parts
        else "These results have no such figures.",
        f" The area of {taken} is the one recorded with this release." * bool(taken),
    )
    yield from parts
