"""The peers' medians as bars."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from benchmarks.parts.peers import WORKS
from benchmarks.tables import figure
from benchmarks.timing import Timings

# Maho first. The rest differ in lightness too.
_COLOURS = ["#0b7a5c", "#3d4f66", "#8494a8", "#b5793b", "#dcc09b"]
_GAP = 1.2
_LEAST_MS = 0.1


def draw(file: Path, messages: int, timings: dict[str, Timings]) -> None:
    # Text stays text, and the same figures give the same file.
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "maho", "font.size": 9}):
        chart = Figure(figsize=(8, 5.2), layout="constrained")
        axes = chart.subplots()
        row, middles = 0.0, []
        for work in WORKS:
            first = row
            for (name, program), colour in zip(timings.items(), _COLOURS, strict=True):
                if timing := program.get(work):
                    bar = axes.barh(
                        row, timing.get("median", _LEAST_MS) - _LEAST_MS, left=_LEAST_MS, color=colour
                    )
                    label = f"{name}, {figure(timing)}{' ms' * ('median' in timing)}"
                    axes.bar_label(bar, [label], padding=4, weight="bold" if row == first else None)
                    row += 1
            middles.append((first + row - 1) / 2)
            row += _GAP
        slowest = max(t.get("median", 0) for program in timings.values() for t in program.values())
        axes.set(xscale="log", xlim=(_LEAST_MS, slowest * 100), ylim=(row - _GAP, -1))
        axes.set_title(f"Median time with {messages:,} messages. Shorter is better.", loc="left")
        axes.set_xlabel("Milliseconds, on a logarithmic scale")
        axes.set_yticks(middles, WORKS)
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.tick_params(which="both", length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        chart.savefig(file, metadata={"Date": None})
