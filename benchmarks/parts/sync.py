"""A first sync, beside mbsync and mu."""

import shutil
from collections.abc import Callable

from benchmarks.peers.local import mbsync
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, number, spread, table, verdict
from bridge.protocol import Json

TARGET_RATIO = 7
TARGET_READ_MS = 25
_READ = "maho, read meanwhile"


def measure(stage: Stage) -> Json:
    result: Json = {
        _READ: stage.first_sync,
        "maho": stage.sync_unread(),
        "mbsync, no fsync": stage.download_s,
        "mu index": stage.mu.index_s,
    }
    result["mbsync"] = mbsync(stage.mailbox, stage.scratch / "fsynced", stage.messages, fsync=True)
    shutil.rmtree(stage.scratch / "fsynced")
    return result


def report(by_size: BySize) -> str:
    def row(name: str, cell: Callable[[Json], str], target: str = "") -> Row:
        return [name, *map(cell, by_size.values()), target]

    def beside(name: str, *steps: str, target: int = 0) -> Row:
        def cell(result: Json) -> str:
            return f"{number(sum(result[step] for step in steps))} s ({ratio(result, *steps):.2f}x)"

        return row(name, cell, verdict(f"{target}x", ratio(largest, *steps) >= target) if target else "")

    largest = by_size[max(by_size)]
    reads = largest[_READ]["reads"]
    rows = [
        row("Maho, from launch until all is searchable", lambda r: f"{number(r['maho'])} s"),
        beside("mbsync", "mbsync"),
        beside("mbsync, then `mu index`", "mbsync", "mu index", target=TARGET_RATIO),
        beside("mbsync with `FSync no`", "mbsync, no fsync"),
        beside(
            "mbsync with `FSync no`, then `mu index`", "mbsync, no fsync", "mu index", target=TARGET_RATIO
        ),
        row("Maho, while an agent reads", lambda result: f"{number(result[_READ]['seconds'])} s"),
        row(
            "Its lists and searches meanwhile, ms",
            lambda result: spread(result[_READ]["reads"]),
            verdict(f"99% under {TARGET_READ_MS}", reads.get("p99", TARGET_READ_MS) < TARGET_READ_MS),
        ),
        row("Raw mail", lambda result: f"{result[_READ]['raw megabytes']:,} MB"),
        row("Maho's store, against the raw mail", lambda result: f"{result[_READ]['store ratio']:.2f}x"),
    ]
    return table(["First sync", *(f"{size:,}" for size in by_size), f"Target at {max(by_size):,}"], rows)


def headline(result: Json) -> Row:
    """A row for the table of leads over peers."""
    lead = ratio(result, "mbsync", "mu index")
    return [
        "First sync, with indexing",
        f"{number(result['maho'])} s",
        f"mbsync, then `mu index`, {number(result['mbsync'] + result['mu index'])} s",
        f"{number(lead)}x",
        verdict(f"{TARGET_RATIO}x", lead >= TARGET_RATIO),
    ]


def ratio(result: Json, *steps: str) -> float:
    return float(sum(result[step] for step in steps) / result["maho"])
