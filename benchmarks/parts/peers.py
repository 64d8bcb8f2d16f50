"""Everyday reads, beside other mail servers and indexers."""

from contextlib import closing

from benchmarks.peers.local import Mu, Notmuch
from benchmarks.peers.servers import EmailMcp, McpEmailServer
from benchmarks.questions import BODIES, FOLDERS, NEWEST, READ, SENDER, START, MahoServer
from benchmarks.tables import figure, number, table, verdict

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


def measure(stage):
    timings, tool_lists = {}, {}
    for start in (lambda: MahoServer(stage.maho), lambda: EmailMcp(stage), lambda: McpEmailServer(stage)):
        with closing(start()) as server:
            timings[server.name] = server.timings(stage)
            tool_lists[server.name] = server.tool_list_chars()
    for indexer in (stage.mu, Notmuch(stage)):
        timings[indexer.name] = indexer.timings(stage)
    return {"timings": timings, "tool lists": tool_lists}


def report(by_size):
    largest = max(by_size)
    medians = [medians_table(f"{size:,} messages", by_size[size]["timings"]) for size in reversed(by_size)]
    return "\n\n".join([targets_table(largest, by_size[largest]), *medians])


def medians_table(title, timings):
    rows = [
        [work, *(figure(program.get(work)) for program in timings.values())]
        for work in WORKS
        if work in timings[MahoServer.name]
    ]
    return table([f"{title}, median ms", *timings], rows)


def targets_table(messages, result, *more_rows):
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


def _race(timings, work, peers, target, *, judged):
    ours = timings[MahoServer.name][work]
    finishers = [(timings[peer][work]["median"], peer) for peer in peers if "median" in timings[peer][work]]
    if "failed" in ours or not finishers:
        return [work, figure(ours), "" if finishers else "all failed", "", ""]
    best, peer = min(finishers)
    lead = best / ours["median"]
    judgement = verdict(f"{target}x", lead >= target) if judged else ""
    return [work, f"{figure(ours)} ms", f"{peer}, {number(best)} ms", f"{number(lead)}x", judgement]
