"""Figures as Markdown."""

from collections.abc import Iterable

from benchmarks.timing import Timing, Timings
from bridge.protocol import Json

# What a part measured, for each number of messages.
BySize = dict[int, Json]
Row = list[str]


def table(head: Row, rows: Iterable[Row]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows))


def number(value: float) -> str:
    """Two or three figures that matter."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def figure(timing: Timing | None, which: str = "median") -> str:
    if not timing:
        return ""
    return "failed" if "failed" in timing else number(timing[which])


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def timings_by_size(title: str, by_size: dict[int, Timings]) -> str:
    """Each cell is the median and, in brackets, the 99th percentile."""
    names = dict.fromkeys(name for timings in by_size.values() for name in timings)
    rows = [[name, *(spread(timings.get(name)) for timings in by_size.values())] for name in names]
    return table([title, *(f"{size:,}" for size in by_size)], rows)


def spread(timing: Timing | None) -> str:
    return f"{figure(timing)} ({figure(timing, 'p99')})" if timing and "p99" in timing else figure(timing)
