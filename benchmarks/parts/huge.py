"""A million messages: speed, memory and size."""

from benchmarks import memory
from benchmarks.parts.tools import lists_and_searches, other_reads
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, number, spread, table, verdict
from benchmarks.timing import time_all
from bridge.protocol import Json

TARGET_MS = 25
TARGET_MEGABYTES = 400
TARGET_STORE = 1.3


def measure(stage: Stage) -> Json:
    with stage.bridge() as bridge, memory.peaks(stage.maho) as megabytes:
        judged = time_all(lists_and_searches(bridge, stage.truth()))
        others = time_all(other_reads(bridge, stage.truth()))
    return {"sync": stage.first_sync, "megabytes": megabytes, "lists and searches": judged, "others": others}


def report(by_size: BySize) -> str:
    messages = max(by_size)
    result = by_size[messages]
    sync = result["sync"]

    def memory_row(name: str, which: str, *, judged: bool = True) -> Row:
        syncing, reading = sync["megabytes"][which], result["megabytes"][which]
        met = max(syncing, reading) < TARGET_MEGABYTES
        judgement = verdict(f"under {TARGET_MEGABYTES}", met) if judged else ""
        return [name, f"{syncing} MB syncing, {reading} MB reading", judgement]

    whole = [
        [f"First sync of {sync['raw megabytes']:,} MB", f"{number(sync['seconds'])} s", ""],
        ["Lists and searches meanwhile, ms", spread(sync["reads"]), ""],
        [
            "The store, against the raw mail",
            f"{sync['store ratio']:.2f}x",
            verdict(f"under {TARGET_STORE}", sync["store ratio"] < TARGET_STORE),
        ],
        memory_row("The helper's peak memory", "helper"),
        memory_row("With its sync process", "with sync"),
        memory_row("With its parsers and indexer too", "with all", judged=False),
    ]
    reads = [
        [name, spread(timing), verdict(f"under {TARGET_MS}", timing.get("median", TARGET_MS) < TARGET_MS)]
        for name, timing in result["lists and searches"].items()
    ] + [[name, spread(timing), ""] for name, timing in result["others"].items()]
    return "\n\n".join(
        [
            table([f"{messages:,} messages", "Maho", "Target"], whole),
            table(["Through the bridge", "ms", "Target for the median"], reads),
        ]
    )
