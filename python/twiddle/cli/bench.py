import json
from collections.abc import Sequence
from typing import Annotated

from .. import __version__
from .._algorithms import ML_KEM, find_algorithm
from ..targets import Row, find_target
from ..targets.workload import COUNTED_CASES
from .options import AsJson, Seeds, algorithm_option, target_option
from .terminal import number, print_table

FORMAT = 1


def _print_timed(rows: Sequence[Row]) -> None:
    operations = list(dict.fromkeys(row.op for row in rows))
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in rows:
        if row.ns is not None:
            mode = f"batch of {row.batch}" if row.batch else str(row.mode)
            cells = lines.setdefault((row.target, row.backend, row.subject, mode), {})
            cells[row.op] = f"{row.ns / 1000:.2f}"
    print("Microseconds an operation, timed on one thread, with all checks and wiping.\n")
    print_table(
        [
            "target",
            "kernels",
            "algorithm",
            "mode",
            *(op.removeprefix("decaps-") for op in operations),
        ],
        ([*key, *(cells.get(op, "") for op in operations)] for key, cells in lines.items()),
        text_columns=4,
    )
    print()


def _print_counted(rows: Sequence[Row]) -> None:
    """A kernel is the same for every algorithm, so it is shown once, last."""
    lines = [
        (
            row.subject if row.mode else "",
            row.op + (f" ({row.variant})" if row.variant else ""),
            *map(number, (row.cycles, row.instructions, row.stack_bytes, row.code_bytes)),
        )
        for row in sorted(rows, key=lambda row: row.mode is None)
    ]
    print(f"{rows[0].target}: {rows[0].origin()}\n")
    print_table(
        ["algorithm", "operation", "cycles", "instructions", "stack bytes", "code bytes"],
        dict.fromkeys(lines),
        text_columns=2,
    )
    print()


def bench(
    alg: Annotated[
        list[str] | None, algorithm_option("May be repeated. [default: all three ML-KEM]")
    ] = None,
    target: Annotated[list[str] | None, target_option("May be repeated. [default: host]")] = None,
    seeds: Seeds = COUNTED_CASES,
    as_json: AsJson = False,
) -> None:
    """Measure each operation, after checking its answers."""
    algorithms = [find_algorithm(name) for name in alg] if alg else ML_KEM
    work = [
        (find_target(name), algorithm) for name in target or ["host"] for algorithm in algorithms
    ]
    tools = {"twiddle": __version__}
    for where, algorithm in work:
        where.require(algorithm)
        tools |= where.tools()
    rows = [row for where, algorithm in work for row in where.measure(algorithm, seeds)]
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
