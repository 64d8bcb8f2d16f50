"""python -m benchmarks.browser: how soon the window shows, and how quick completion is."""

import asyncio
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing

import qasync
from PySide6.QtTest import QTest

from maho.browsing.places import words_of
from maho.browsing.records import Records, SavedTab
from maho.core import Core
from maho.profile.paths import Profile
from maho.ui.app import Application
from maho.ui.browser.window import Window
from maho.ui.crossing import CoreLink

PAGES = 100_000
TABS = 30
STARTS = 5
# The last matches nothing, so each of its keys reads the whole history.
TYPED = ("site42", "report 77", "zzzzzz")

# Runs `maho`, and leaves at the window's first paint.
_UNTIL_PAINTED = """
import os, maho.cli
from maho.ui.browser.window import Window
Window.paintEvent = lambda *_: os._exit(0)
maho.cli.main()
"""


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MAHO_HOME=home, QT_QPA_PLATFORM="offscreen")
        (profile := Profile()).create()
        _fill(profile)
        start = statistics.median(_time_to_window() for _ in range(STARTS))
        print(f"Window painted, with {TABS} tabs to restore: {start:.2f} s")
        waits, stall = _type(profile)
    print(
        f"Suggestions, {PAGES:,} pages: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms"
    )
    print(f"Longest stall while typing: {stall:.0f} ms")


def _fill(profile):
    chance, rows = random.Random(1), []
    for number in range(PAGES):
        address = f"https://site{chance.randrange(2000)}.test/articles/{chance.randbytes(16).hex()}"
        title = f"The quarterly report number {number} on many things"
        rows.append((address, title, words_of(address, title), 1, number, chance.random()))
    with closing(Records(profile.browsing_file)) as records:
        records.database.replace_all("history", rows)
        records.save_tabs([SavedTab(*row[:2]) for row in rows[:TABS]])


def _time_to_window():
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", _UNTIL_PAINTED], check=True, capture_output=True)
    return time.perf_counter() - began


def _type(profile):
    """Milliseconds from each key to its suggestions, and the longest stall."""
    waits, turns = [], []

    async def type_all():
        window = Window(CoreLink(Core(profile), asyncio.get_running_loop()), lambda: None)
        window.present()
        await asyncio.sleep(0.5)
        bar = window.toolbar.address
        for text in TYPED:
            bar.revert()
            for key in text:
                before, began = bar.list.suggestions, time.perf_counter()
                turned = began
                QTest.keyClicks(bar, key)
                # On for a while after they come, to take in their painting.
                arrived = None
                while arrived is None or turned < arrived + 0.05:
                    await asyncio.sleep(0.001)
                    turns.append(time.perf_counter() - turned)
                    turned += turns[-1]
                    if arrived is None and bar.list.suggestions is not before:
                        arrived = turned
                waits.append(1000 * (arrived - began))
        window.dispose()

    with qasync.QEventLoop(Application(["maho"])) as loop:
        loop.run_until_complete(type_all())
    return waits, 1000 * max(turns)


if __name__ == "__main__":
    main()
