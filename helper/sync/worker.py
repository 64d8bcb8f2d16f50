"""The helper's handle on an account's sync process."""

import itertools
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from helper.api.setup import Secret
from helper.children.child import Child
from helper.store import progress
from helper.store.copy import Copy
from helper.store.work.reflecting import reflect_journal
from helper.sync.orders import Assignment, Errand, Order

_LONGEST_BACKOFF_S: Final = 60


class Worker:
    """Starts the process, and starts it again whenever it dies."""

    def __init__(
        self, copy: Copy, password: Secret | None, log_file: Path, on_change: Callable[[], None]
    ) -> None:
        self.child = Child("helper.sync", copy, log_file, _LONGEST_BACKOFF_S)
        self._copy = copy
        self._password = password
        self._on_change = on_change
        self._lock = threading.Lock()
        self._has_died = False
        self._numbers = itertools.count(1)
        self._awaited: dict[int, Callable[[bytes], None]] = {}
        self._mark_syncing()
        self.child.repeat(self._run_process)

    def order(self, errand: Errand, on_end: Callable[[bytes], None]) -> None:
        """`on_end` is called when the errand has been run, or has failed, with its answer if it has one."""
        with self._lock:
            number = next(self._numbers)
            self._awaited[number] = on_end
        self.child.tell(Order(number, errand))
        if self.child.stopped.is_set():
            self._abandon_orders()

    def stop(self) -> None:
        self.child.stop()
        self.child.join()
        self._abandon_orders()

    def _run_process(self) -> bool:
        assignment = Assignment(self._copy.account, self._password, self._copy.paused, self._has_died)
        try:
            self.child.run(assignment, self._hear)
        finally:
            self._has_died = True
            self._abandon_orders()
        if not self.child.stopped.is_set():
            self._mark_syncing()
        return False

    def _hear(self, line: bytes) -> None:
        number, _, answer = line.partition(b" ")
        with self._lock:
            on_end = self._awaited.pop(int(number), lambda _: self._on_change())
        on_end(answer)

    def _abandon_orders(self) -> None:
        with self._lock:
            abandoned, self._awaited = self._awaited, {}
        for on_end in abandoned.values():
            on_end(b"")

    def _mark_syncing(self) -> None:
        """The copy may be stale until a pass has ended. On a full disk it can still be read."""
        with suppress(sqlite3.Error, OSError), self._copy.writing() as writer:
            progress.mark_syncing(writer)
            reflect_journal(writer)
