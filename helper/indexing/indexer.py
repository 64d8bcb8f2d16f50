"""The helper's handle on an account's indexing process, which runs only while it has work to do."""

import math
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from msgspec import Struct

from helper.accounts.account import Account
from helper.children.child import Child
from helper.indexing.deadly_mail import Deaths
from helper.store.copy import Copy
from helper.store.intake import backlog
from helper.store.upkeep import scrubbing, tidying

# A first sync stirs it with every batch.
_LEAST_PAUSE_S: Final = 0.1
_LONGEST_BACKOFF_S: Final = 300
_TIDY_EVERY_S: Final = 6 * 3600
# A wait doesn't count the time that the machine sleeps, so the clock is looked at this often.
_LONGEST_WAIT_S: Final = 600


class Chores(Struct):
    """What the process is told."""

    account: Account
    scrub: bool
    deaths: Deaths


class Indexer:
    def __init__(self, copy: Copy, log_file: Path, on_change: Callable[[], None]) -> None:
        self._copy = copy
        self._on_change = on_change
        self._child = Child("helper.indexing", copy, log_file, _LONGEST_BACKOFF_S)
        self._stirred = threading.Event()
        self._deaths = Deaths()
        # By the wall clock. Both come first at a start, as Maho may run for only minutes a day.
        self._scrub_at = self._tidy_at = 0.0
        # On a full disk the copy can still be read, and the next start tries again.
        with suppress(sqlite3.Error, OSError), copy.writing() as writer:
            backlog.queue_some_outdated(writer)
        self._child.repeat(self._keep_up)

    def stir(self) -> None:
        """The copy may have changed."""
        self._stirred.set()

    def stop(self) -> None:
        self._child.stop()
        self.stir()
        self._child.join()

    def _keep_up(self) -> bool:
        if time.time() >= self._tidy_at:
            tidying.tidy(self._copy)
            self._tidy_at = time.time() + _TIDY_EVERY_S
        with self._copy.reading() as reader:
            has_backlog = bool(backlog.due(reader, self._copy.account, 1))
            scrub_in_s = self._scrub_at - time.time() if scrubbing.is_needed(reader) else math.inf
        if has_backlog or scrub_in_s <= 0:
            said = deque([b""], maxlen=1)
            if not self._child.run(Chores(self._copy.account, scrub_in_s <= 0, self._deaths), said.append):
                self._deaths.note(said.pop())
                return False
            self._on_change()
            if scrub_in_s <= 0:
                self._scrub_at = time.time() + scrubbing.pause_s(self._copy)
            return True
        self._stirred.wait(min(scrub_in_s, _LONGEST_WAIT_S))
        self._child.stopped.wait(_LEAST_PAUSE_S)
        self._stirred.clear()
        return True
