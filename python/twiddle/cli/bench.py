import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

import typer

from .. import __version__
from .._algorithms import ML_KEM, find_algorithm
from ..targets import Row, find_target
from ..targets.workload import COUNTED_CASES
from .options import AsJson, Seeds, algorithm_option, parse_ring, target_option
from .terminal import number, print_table

FORMAT = 1

_COUNTS = {
    "cycles": "cycles",
    "cycles_with_io": "cycles with I/O",
    "hash_cycles": "of which hashing",
    "instructions": "instructions",
    "stack_bytes": "stack bytes",
    "code_bytes": "code bytes",
}


def _print_timed(rows: Sequence[Row]) -> None:
    operations = list(dict.fromkeys(row.op for row in rows))
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in rows:
        if row.ns is not None:
            mode = str(row.mode) + (f" of {row.batch}" if row.batch else "")
            mode += f" ({row.variant})" if row.variant else ""
            cells = lines.setdefault((row.target, row.backend, row.subject, mode), {})
            cells[row.op] = f"{row.ns / 1000:.{2 if row.ns >= 200 else 5}f}"
    print("Microseconds an operation, timed from one thread, with all checks and wiping.\n")
    print_table(
        [
            "target",
            "kernels",
            "subject",
            "mode",
            *(op.removeprefix("decaps-") for op in operations),
        ],
        ([*key, *(cells.get(op, "") for op in operations)] for key, cells in lines.items()),
        text_columns=4,
    )
    print()


def _print_counted(rows: Sequence[Row]) -> None:
    """A kernel that is the same for every algorithm is shown once, last."""
    shown = {
        field: heading
        for field, heading in _COUNTS.items()
        if any(getattr(row, field) for row in rows)
    }
    kernels = Counter(replace(row, subject="") for row in rows)
    subjects = len({row.subject for row in rows if row.mode})
    lines = [
        (
            ""
            if not row.mode
            and "," not in row.subject
            and kernels[replace(row, subject="")] >= subjects
            else row.subject,
            row.op + (f" ({row.variant})" if row.variant else ""),
            *(number(getattr(row, field)) for field in shown),
        )
        for row in sorted(rows, key=lambda row: row.mode is None)
    ]
    print(f"{rows[0].target}: {rows[0].origin()}\n")
    print_table(["subject", "operation", *shown.values()], dict.fromkeys(lines), text_columns=2)
    if any(row.cycles is None for row in rows):
        print(
            "An algorithm's cycles are those of the accelerator and its buses; the host's work "
            "is not counted."
        )
    print()


def bench(
    alg: Annotated[
        list[str] | None, algorithm_option("May be repeated. [default: all three ML-KEM]")
    ] = None,
    target: Annotated[list[str] | None, target_option("May be repeated. [default: host]")] = None,
    ring: Annotated[
        list[str] | None,
        typer.Option(metavar="N,Q", help="Measure this ring's arithmetic. May be repeated."),
    ] = None,
    seeds: Seeds = COUNTED_CASES,
    as_json: AsJson = False,
) -> None:
    """Measure each operation, after checking its answers."""
    algorithms = [find_algorithm(name) for name in alg or []] if alg or ring else ML_KEM
    targets = [find_target(name) for name in target or ["host"]]
    work: list[Iterator[Row]] = []  # so that all is checked before anything runs
    tools = {"twiddle": __version__}
    for where in targets:
        for algorithm in algorithms:
            where.require(algorithm)
            work.append(where.measure(algorithm, seeds))
        work += [where.measure_ring(where.find_ring(*parse_ring(each))) for each in ring or []]
        tools |= where.tools()
    rows = [row for each in work for row in each]
    if as_json:
        document = {
            "format": FORMAT,
            "tools": tools,
            "skipped": [],
            "rows": [row.to_json() for row in rows],
        }
        print(json.dumps(document, indent=1))
        return
    if timed := [row for row in rows if row.method == "timed"]:
        _print_timed(timed)
    for name in dict.fromkeys(row.target for row in rows if row.method != "timed"):
        _print_counted([row for row in rows if row.target == name])
    if old := [algorithm.name for algorithm in algorithms if algorithm.superseded]:
        print(f"Superseded: {', '.join(old)}.")
    print("; ".join(f"{name}: {version}" for name, version in tools.items()))
