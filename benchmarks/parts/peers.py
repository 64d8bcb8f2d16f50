"""Everyday reads, beside other mail servers and indexers."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial

from benchmarks import file_cache
from benchmarks.peers.local import Mu, Notmuch
from benchmarks.peers.servers import EmailMcp, McpEmailServer
from benchmarks.questions import BODIES, FOLDERS, NEWEST, READ, SENDER, START, MahoServer
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, figure, number, table, verdict
from benchmarks.timing import Timings
from bridge.protocol import Json

SERVERS = (EmailMcp.name, McpEmailServer.name)
INDEXERS = (Mu.name, Notmuch.name)

# How many times faster than the faster of these Maho is to be, with this much mail.
TARGETS = [
    (NEWEST, SERVERS, 100),
    (BODIES, SERVERS, 500),
    (BODIES, INDEXERS, 2),
    (SENDER, SERVERS, 50),
    (READ, SERVERS, 2),
    (FOLDERS, SERVERS, 2),
    (START, SERVERS, 5),
]
TARGET_MESSAGES = 100_000
TARGET_TOOL_LIST = 0.4
WORKS = list(dict.fromkeys(work for work, *_ in TARGETS))


def measure(stage: Stage) -> Json:
    timings, tool_lists = {}, {}
    for start, files in (
        (partial(MahoServer, stage.maho), stage.maho.profile.mail_directory),
        (partial(EmailMcp, stage), stage.mailbox.maildir),
        (partial(McpEmailServer, stage), stage.mailbox.maildir),
    ):
        file_cache.warm(files)
        with closing(start()) as server:
            timings[server.name] = server.timings(stage.truth)
            tool_lists[server.name] = server.tool_list_chars()
    for indexer in (stage.mu, Notmuch(stage.scratch, stage.mailbox.maildir, stage.messages)):
        file_cache.warm(indexer.files)
        timings[indexer.name] = indexer.timings(stage.truth)
    return {"timings": timings, "tool lists": tool_lists}


def report(by_size: BySize) -> str:
    largest = max(by_size)
    medians = [medians_table(f"{size:,} messages", by_size[size]["timings"]) for size in reversed(by_size)]
    return "\n\n".join([targets_table(largest, by_size[largest]), *medians])


def medians_table(title: str, timings: dict[str, Timings]) -> str:
    rows = [
        [work, *(figure(program.get(work)) for program in timings.values())]
        for work in WORKS
        if work in timings[MahoServer.name]
    ]
    return table([f"{title}, median ms", *timings], rows)


def targets_table(messages: int, result: Json, *more_rows: Row) -> str:
    rows = [_race(result["timings"], *target, judged=messages >= TARGET_MESSAGES) for target in TARGETS]
    ours, theirs = (result["tool lists"][name] for name in (MahoServer.name, EmailMcp.name))
    share = ours["chars"] / theirs["chars"]
    rows.append(
        [
            "Characters in `tools/list`",
            f"{ours['chars']:,} ({ours['tools']} tools)",
            f"{EmailMcp.name}, {theirs['chars']:,} ({theirs['tools']} tools)",
            f"{share:.1%} of it",
            verdict(f"{TARGET_TOOL_LIST:.0%}", share <= TARGET_TOOL_LIST),
        ]
    )
    return table(
        [f"{messages:,} messages", "Maho", "Best peer", "Maho's lead", "Target"], [*rows, *more_rows]
    )


def _race(timings: dict[str, Timings], work: str, peers: Iterable[str], target: int, *, judged: bool) -> Row:
    ours = timings[MahoServer.name][work]
    finishers = [(timings[peer][work]["median"], peer) for peer in peers if "median" in timings[peer][work]]
    if "failed" in ours or not finishers:
        return [work, figure(ours), "" if finishers else "all failed", "", ""]
    best, peer = min(finishers)
    lead = best / ours["median"]
    judgement = verdict(f"{target}x", lead >= target) if judged else ""
    return [work, f"{figure(ours)} ms", f"{peer}, {number(best)} ms", f"{number(lead)}x", judgement]
