"""The parts of the benchmark, in the order that they run.

A part is a module with `measure(stage)`, whose result is kept as JSON, and `report(by_size)`, whose Markdown
goes between `<!-- bench NAME -->` and `<!-- end -->` in docs/performance.md.
"""

from argparse import Namespace
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

from benchmarks.parts import (
    freshness,
    heavy,
    huge,
    interfaces,
    link,
    peers,
    stages,
    sync,
    tools,
    window,
    writes,
)

# Enough for a triage of every other mail.
LEAST_MESSAGES = 2_000


class Part(NamedTuple):
    module: ModuleType
    # The sizes of mailbox that it runs at, given the options.
    sizes: Callable[[Namespace], list[int]] = lambda options: [max(options.sizes)]


def _each(options: Namespace) -> list[int]:
    return list(options.sizes)


def _least(_: Namespace) -> list[int]:
    return [LEAST_MESSAGES]


PARTS = {
    "sync": Part(sync, _each),
    "stages": Part(stages),
    "peers": Part(peers, _each),
    "tools": Part(tools),
    "interfaces": Part(interfaces),
    "window": Part(window),
    "heavy": Part(heavy, _least),
    "link": Part(link, _least),
    "huge": Part(huge, lambda options: [options.huge]),
    # Last, as they change mail.
    "writes": Part(writes),
    "freshness": Part(freshness),
}
