"""A first sync, beside mbsync and mu."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers.local import Mu, mbsync
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, number, spread, table, verdict
from bridge.protocol import Json

TARGET_RATIO = 7
TARGET_READ_MS = 25
_READ = "maho, read meanwhile"
_PAIR = ("mbsync", "mu index")
# A shared machine's speed drifts by half within minutes, so one ratio says little.
_ROUNDS = 3

# Seconds, by step.
Round = dict[str, float]


def measure(stage: Stage) -> Json:
    return {_READ: stage.first_sync, "rounds": [_round(stage) for _ in range(_ROUNDS)]}


def _round(stage: Stage) -> Round:
    with tempfile.TemporaryDirectory(dir=stage.scratch) as directory:
        scratch = Path(directory)
        seconds = {
            "maho": stage.sync_unread(),
            "mbsync, no fsync": mbsync(stage.mailbox, scratch / "maildir", stage.messages, fsync=False),
            "mu index": Mu(scratch, scratch / "maildir").index_s,
            "mbsync": mbsync(stage.mailbox, scratch / "fsynced", stage.messages, fsync=True),
        }
    os.sync()
    return seconds


def report(by_size: BySize) -> str:
    def row(name: str, cell: Callable[[Json], str], target: str = "") -> Row:
        return [name, *map(cell, by_size.values()), target]

    def beside(name: str, *steps: str, judged: bool = False) -> Row:
        def cell(result: Json) -> str:
            return f"{_seconds(result, *steps)} ({_lead(_middle(result), *steps):.2f}x)"

        return row(name, cell, _verdict(largest, *steps) if judged else "")

    largest = by_size[max(by_size)]
    reads = largest[_READ]["reads"]
    rows = [
        row("Maho, from launch until all is searchable", lambda result: _seconds(result, "maho")),
        beside("mbsync", "mbsync"),
        beside("mbsync, then `mu index`", *_PAIR, judged=True),
        row(
            "That lead in each round",
            lambda result: ", ".join(f"{_lead(one, *_PAIR):.2f}x" for one in result["rounds"]),
        ),
        beside("mbsync with `FSync no`", "mbsync, no fsync"),
        beside("mbsync with `FSync no`, then `mu index`", "mbsync, no fsync", "mu index", judged=True),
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
    return [
        "First sync, with indexing",
        _seconds(result, "maho"),
        f"mbsync, then `mu index`, {_seconds(result, *_PAIR)}",
        f"{number(_lead(_middle(result), *_PAIR))}x",
        _verdict(result, *_PAIR),
    ]


def _seconds(result: Json, *steps: str) -> str:
    return f"{number(sum(_middle(result)[step] for step in steps))} s"


def _verdict(result: Json, *steps: str) -> str:
    return verdict(f"{TARGET_RATIO}x", _lead(_middle(result), *steps) >= TARGET_RATIO)


def _middle(result: Json) -> Round:
    """The round with the median lead over the pair."""
    rounds: list[Round] = sorted(result["rounds"], key=lambda one: _lead(one, *_PAIR))
    return rounds[len(rounds) // 2]


def _lead(seconds: Round, *steps: str) -> float:
    return sum(seconds[step] for step in steps) / seconds["maho"]
