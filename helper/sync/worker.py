"""The helper's handle on an account's sync process."""

import itertools
import logging
import os
import signal
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec

from helper.api.processes import module_command
from helper.api.setup import Secret
from helper.store import progress
from helper.store.copy import Copy
from helper.store.reflecting import reflect_journal
from helper.sync.orders import Assignment, Errand, Order

log = logging.getLogger(__name__)

_LONGEST_BACKOFF_S: Final = 60


class Worker:
    """Starts the process, and starts it again whenever it dies."""

    def __init__(
        self, copy: Copy, password: Secret | None, log_file: Path, on_change: Callable[[], None]
    ) -> None:
        self._copy = copy
        self._password = password
        self._command = module_command("helper.sync", copy.directory.parent, log_file)
        self._on_change = on_change
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._awaited: dict[int, Callable[[bytes], None]] = {}
        self._mark_syncing()
        self._process = self._spawn()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)
        self._thread.start()

    def order(self, errand: Errand, on_end: Callable[[bytes], None]) -> None:
        """`on_end` is called when the errand has been run, or has failed, with its answer if it has one."""
        with self._lock:
            number = next(self._numbers)
            self._awaited[number] = on_end
            _tell(self._process, Order(number, errand))

    def stop(self) -> None:
        with self._lock, suppress(ProcessLookupError, PermissionError):
            self._stopped.set()
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._thread.join()

    def _spawn(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, bufsize=0, process_group=0)
        _tell(process, Assignment(self._copy.account, self._password))
        return process

    def _keep_running(self) -> None:
        backoff_s = 0.5
        while True:
            started = time.monotonic()
            with self._process as process:
                for line in process.stdout or ():
                    number, _, answer = line.strip().partition(b" ")
                    self._awaited.pop(int(number), lambda _: self._on_change())(answer)
            self._abandon_orders()
            if self._stopped.is_set():
                return
            log.warning("Sync of %s ended with status %s", self._copy.account.id, process.returncode)
            self._mark_syncing()
            lasted = time.monotonic() - started > _LONGEST_BACKOFF_S
            backoff_s = 0.5 if lasted else min(backoff_s * 2, _LONGEST_BACKOFF_S)
            self._stopped.wait(backoff_s)
            with self._lock:
                if self._stopped.is_set():
                    return
                self._abandon_orders()
                self._process = self._spawn()

    def _abandon_orders(self) -> None:
        while self._awaited:
            self._awaited.popitem()[1](b"")

    def _mark_syncing(self) -> None:
        """The copy may be stale until a pass has ended. On a full disk it can still be read."""
        with suppress(sqlite3.Error, OSError), self._copy.writing() as writer:
            progress.mark_syncing(writer)
            reflect_journal(writer)


def _tell(process: subprocess.Popen[bytes], order: msgspec.Struct) -> None:
    assert process.stdin
    with suppress(BrokenPipeError, ValueError):  # It has just died, and is about to be replaced.
        process.stdin.write(msgspec.json.encode(order) + b"\n")
