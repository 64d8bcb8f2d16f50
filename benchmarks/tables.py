"""Figures as Markdown."""


def table(head, rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows))


def number(value):
    """Two or three figures that matter."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def figure(timing, which="median"):
    if not timing:
        return ""
    return "failed" if "failed" in timing else number(timing[which])


def verdict(target, met):
    return f"{target}: {'met' if met else '**missed**'}"


def timings_by_size(title, by_size):
    """Each cell is the median and, in brackets, the 99th percentile."""
    names = dict.fromkeys(name for timings in by_size.values() for name in timings)
    rows = [[name, *(spread(timings.get(name)) for timings in by_size.values())] for name in names]
    return table([title, *(f"{size:,}" for size in by_size)], rows)


def spread(timing):
    return f"{figure(timing)} ({figure(timing, 'p99')})" if timing and "p99" in timing else figure(timing)
