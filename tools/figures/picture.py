"""The README's picture."""

import io

from twiddle._algorithms import DEFAULT
from twiddle.papers.counterparts import counterpart
from twiddle.report import plots

from .recorded import against_aws_lc, exchange

CYCLES = {
    "rv32im": "RV32IM",
    "cortex-m3": "Cortex-M3",
    "otbn:stock": "OTBN",
    "risqv:plus": "Our RISC-V core, with\nfive more instructions",
}
GREY = "#b8c0c7"


def picture() -> bytes:
    times = {
        call: sum(each[1] for each in against_aws_lc(call) if each)
        for call in ("AWS-LC", "single call", "batch")
    }
    with plots.drawing(8.4, 2.3, out := io.BytesIO()) as figure:
        figure.suptitle(f"{DEFAULT}: keygen + encaps + decaps (less is better)", weight="bold")
        server, small = figure.subplots(1, 2, width_ratios=[2, 3])
        labels = ["AWS-LC", "Twiddle", "in batches"]
        bars = server.barh(labels, list(times.values()), 0.6, color=[GREY, *plots.COLOURS[:1] * 2])
        server.bar_label(bars, fmt="%.1f", padding=3)
        server.set_xlabel("x86-64: microseconds, timed")

        for i, name in enumerate(CYCLES):
            rows = exchange(name, DEFAULT)
            theirs = sum(each.value for each in map(counterpart, rows) if each)
            for offset, cycles, colour, label in (
                (-0.21, theirs, GREY, "The paper's, for Kyber768"),
                (
                    0.21 * bool(theirs),
                    sum(each.cycles or 0 for each in rows),
                    plots.COLOURS[0],
                    "Twiddle",
                ),
            ):
                if cycles:
                    bars = small.barh(i + offset, cycles, 0.4, color=colour, label=label * (i == 0))
                    small.bar_label(bars, fmt=plots.short, padding=3, fontsize=8)
        small.set_yticks(range(len(CYCLES)), list(CYCLES.values()))
        small.set_xlabel("Cycles, modelled or simulated")
        small.legend(loc="lower right", frameon=False)
        for axes in (server, small):
            axes.invert_yaxis()
            axes.margins(x=0.14)
            axes.set_xticks([])
            axes.spines["bottom"].set_visible(False)
    return out.getvalue()
