"""Transactions on an account's copy, which several threads and processes write."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Final

from helper.accounts.account import Account
from helper.api.files import lock
from helper.api.limits import MIB
from helper.store.database import PAGE_BYTES, connect, files_of, size_of
from helper.store.reader import Reader
from helper.store.work import Work

# Every batch of mail changes many of the same index pages, so a long log saves writing them twice each time.
_LOG_BYTES: Final = 64 * MIB
_LOG_BYTES_AT_REST: Final = MIB
_LOG_WAIT_MS: Final = 100


class Writer:
    """For one thread at a time."""

    def __init__(self, account: Account, file: Path, work: Work, on_commit: Callable[[], None]) -> None:
        self.account = account
        self.work = work
        self._connection = connect(file, durable=account.imap is None)
        self._connection.execute("PRAGMA cache_size = -32000")
        self._connection.execute("PRAGMA temp_store = MEMORY")
        self._connection.execute("PRAGMA temp.secure_delete = OFF")
        self._connection.execute(f"PRAGMA wal_autocheckpoint = {_LOG_BYTES // PAGE_BYTES}")
        self._connection.execute(f"PRAGMA journal_size_limit = {2 * _LOG_BYTES}")
        self._log_file = files_of(file)[1]
        self._reader = Reader(self._connection)
        self._lock_file = file.with_suffix(".lock")
        self._on_commit = on_commit
        self._background = ThreadPoolExecutor(1, "commit")
        self._committing: Future[None] | None = None
        self._last_step: str | None = None

    @property
    def reader(self) -> Reader:
        """Sees all that this writer has written."""
        self.settle()
        return self._reader

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        self.settle()
        # SQLite's own lock is polled for, so a first sync would starve every other writer. This one queues.
        turn = lock(self._lock_file)
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection
        except BaseException:
            with turn:
                self._last_step = None
                self._connection.rollback()
            raise
        last_step, self._last_step = self._last_step, None
        if last_step:
            self._committing = self._background.submit(self._commit, turn, last_step)
        else:
            self._commit(turn, None)

    def end_in_background(self, sql: str) -> None:
        """Ends the open transaction with one long statement, on another core, while the caller goes on."""
        self._last_step = sql

    def settle(self) -> None:
        """Waits for the last transaction, and raises if it failed."""
        committing, self._committing = self._committing, None
        if committing:
            committing.result()

    def empty_log(self) -> bool:
        """Returns whether it could: a read that began before the last commit still needs the log."""
        (patience,) = self.reader.column("PRAGMA busy_timeout", ())
        self._connection.execute(f"PRAGMA busy_timeout = {_LOG_WAIT_MS}")
        try:
            is_busy, *_ = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            self._connection.execute(f"PRAGMA busy_timeout = {patience}")
        return not is_busy

    def shrink_log(self) -> None:
        """Gives back the room that a stretch of work has taken."""
        self.settle()
        if size_of(self._log_file) > _LOG_BYTES_AT_REST:
            with lock(self._lock_file):
                self.empty_log()

    def close(self) -> None:
        try:
            self.settle()
        finally:
            self._background.shutdown()
            self._connection.close()

    def _commit(self, turn: BinaryIO, last_step: str | None) -> None:
        with turn, self._connection:
            if last_step:
                self._connection.execute(last_step)
        self._on_commit()
