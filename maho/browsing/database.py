"""The browsing database, on a thread of its own so that the window never waits for the disk."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from maho.browsing.schema import MIGRATIONS
from maho.profile.migrating import migrate

T = TypeVar("T")


class Database:
    """Jobs run in order. If the file fails, it is left as it is and they go on in memory."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._thread = ThreadPoolExecutor(1, "browsing")
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        # Why nothing is being saved.
        self.problem: str | None = None
        # Called on the database's thread.
        self.on_problem: Callable[[], object] = lambda: None
        self._thread.submit(self._open_file)

    def run(self, job: Callable[[sqlite3.Connection], T]) -> Future[T]:
        """A job is one transaction."""
        return self._thread.submit(self._run, job)

    def write(self, sql: str, *values: object) -> None:
        self.run(lambda connection: connection.execute(sql, values).close())

    def read(self, make: Callable[..., T], sql: str, *values: object) -> Future[list[T]]:
        return self.run(lambda connection: [make(*row) for row in connection.execute(sql, values)])

    def rows(self, sql: str) -> list[Any]:
        """Waits for them, so it is for small tables, at the start."""
        return self.read(lambda *row: row, sql).result()

    def replace_all(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        kept = list(rows)

        def job(connection: sqlite3.Connection) -> None:
            connection.execute(f"DELETE FROM {table}")
            for row in kept:
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

        self.run(job)

    def close(self) -> None:
        """Finishes the jobs that wait."""
        self._thread.shutdown()
        self._connection.close()

    def _run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        try:
            with self._connection:
                return job(self._connection)
        except sqlite3.DatabaseError as error:
            if self.problem:
                raise
            self._give_up_file(error)
            return self._run(job)

    def _open_file(self) -> None:
        try:
            # SQLite gives its journal the same mode.
            if not self._file.exists():
                self._file.touch(0o600)
            self._connect(self._file)
        except (OSError, sqlite3.DatabaseError) as error:
            self._give_up_file(error)

    def _give_up_file(self, error: Exception) -> None:
        self._connect(":memory:")
        self.problem = (
            f"History, bookmarks and tabs aren't being saved, as Maho can't use {self._file}: {error}."
            " Put that right, or move the file away to start afresh, then restart Maho."
        )
        self.on_problem()

    def _connect(self, place: Path | str) -> None:
        self._connection.close()
        self._connection = connection = sqlite3.connect(place, check_same_thread=False)
        # With no write-ahead log either, what the person deletes is gone from the file.
        connection.execute("PRAGMA secure_delete = ON")
        migrate(connection, MIGRATIONS)
