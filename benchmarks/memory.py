"""The most memory that the helper and its processes take."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from tests.support.maho import Maho

_EVERY_S = 0.5


@contextmanager
def peaks(maho: Maho) -> Iterator[dict[str, int]]:
    """Resident megabytes, which count shared libraries once for each process. Read it after the block."""
    most = {"helper": 0, "with sync": 0, "with all": 0}
    stop = threading.Event()
    helper = maho.process_running("helper")

    def sample() -> None:
        with suppress(psutil.Error):  # A parser ended meanwhile.
            children = helper.children(recursive=True)
            sync = [child for child in children if "helper.sync" in child.cmdline()]
            for name, others in zip(most, ([], sync, children), strict=True):
                most[name] = max(most[name], sum(p.memory_info().rss for p in (helper, *others)) // 10**6)

    def watch() -> None:
        while not stop.wait(_EVERY_S):
            sample()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield most
    finally:
        stop.set()
        watcher.join()
        sample()
