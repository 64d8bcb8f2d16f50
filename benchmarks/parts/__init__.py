"""The parts of the benchmark, in the order that they run.

A part is a module with `measure(stage)`, whose result is kept as JSON, and `report(by_size)`, whose Markdown
goes between `<!-- bench NAME -->` and `<!-- end -->` in docs/performance.md.
"""

from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

from benchmarks import freshness
from benchmarks.parts import heavy, huge, interfaces, link, peers, stages, sync, tools, writes


class Part(NamedTuple):
    module: ModuleType
    # The sizes of mailbox that it runs at, given the options.
    sizes: Callable[..., list[int]] = lambda options: options.sizes


def _smallest(options):
    return [min(options.sizes)]


PARTS = {
    "sync": Part(sync),
    "stages": Part(stages),
    "peers": Part(peers),
    "tools": Part(tools),
    "interfaces": Part(interfaces),
    "heavy": Part(heavy, _smallest),
    "link": Part(link, _smallest),
    "huge": Part(huge, lambda options: [options.huge]),
    # Last, as they change mail.
    "writes": Part(writes),
    "freshness": Part(freshness, lambda options: [max(options.sizes)]),
}
