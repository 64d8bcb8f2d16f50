"""The helper's handle on an account's indexing process, which runs only while there is a backlog."""

import logging
import os
import signal
import sqlite3
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec

from helper.api.processes import module_command
from helper.store import backlog
from helper.store.copy import Copy

log = logging.getLogger(__name__)

# A first sync stirs it with every batch.
_LEAST_PAUSE_S: Final = 0.1
_FIRST_BACKOFF_S: Final = 1
_LONGEST_BACKOFF_S: Final = 300


class Indexer:
    def __init__(self, copy: Copy, log_file: Path) -> None:
        self._copy = copy
        self._arguments = [str(copy.directory.parent), str(log_file)]
        self._stirred = threading.Event()
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        # On a full disk the copy can still be read, and the next start tries again.
        with suppress(sqlite3.Error, OSError), copy.writing() as writer:
            backlog.queue_outdated(writer)
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self._thread.start()

    def stir(self) -> None:
        """The copy may have changed."""
        self._stirred.set()

    def stop(self) -> None:
        with self._lock, suppress(ProcessLookupError, PermissionError):
            self._stopped.set()
            if self._process and self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
        self.stir()
        self._thread.join()

    def _keep_up(self) -> None:
        backoff_s = _FIRST_BACKOFF_S
        while not self._stopped.is_set():
            try:
                if self._is_due():
                    self._run_process()
            except (sqlite3.Error, OSError, subprocess.CalledProcessError):
                if not self._stopped.is_set():
                    log.warning("Indexing of %s was interrupted", self._copy.account.id, exc_info=True)
                self._stopped.wait(backoff_s)
                backoff_s = min(backoff_s * 2, _LONGEST_BACKOFF_S)
            else:
                backoff_s = _FIRST_BACKOFF_S
                self._stirred.wait()
                self._stopped.wait(_LEAST_PAUSE_S)
                self._stirred.clear()

    def _is_due(self) -> bool:
        with self._copy.reading() as reader:
            return bool(backlog.due(reader, 1))

    def _run_process(self) -> None:
        command = module_command("helper.indexing", *self._arguments)
        with self._lock:
            if self._stopped.is_set():
                return
            process = self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, bufsize=0, process_group=0
            )
        with process:
            assert process.stdin
            process.stdin.write(msgspec.json.encode(self._copy.account) + b"\n")
            if process.wait():
                raise subprocess.CalledProcessError(process.returncode, command)
