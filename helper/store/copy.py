"""An account's local copy, and the connections to it."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from helper.accounts.account import Account
from helper.store.database import Damaged, connect, migrate
from helper.store.reader import Reader
from helper.store.schema import migrations
from helper.store.work import Work
from helper.store.writer import Writer

_IDLE_READERS: Final = 4
_STEPS_BETWEEN_CANCEL_CHECKS: Final = 200_000


class Copy:
    def __init__(self, account: Account, mail_directory: Path, on_commit: Callable[[], None]) -> None:
        self.account = account
        self.directory = mail_directory / account.id
        self.work = Work(self.directory)
        self._file = self.directory / "copy.db"
        self._on_commit = on_commit
        self._idle: list[Reader] = []

    def prepare(self) -> None:
        self.directory.mkdir(exist_ok=True)
        try:
            migrate(self._file, migrations)
        except Damaged:
            if not self.account.imap:
                raise
            # The server has it all, and ids come out the same.
            for file in self.directory.glob(f"{self._file.name}*"):
                file.unlink()
            migrate(self._file, migrations)
        self.work.prepare()

    def writing(self) -> closing[Writer]:
        return closing(Writer(self.account, self._file, self._on_commit))

    @contextmanager
    def reading(self, cancelled: Callable[[], bool] = bool) -> Iterator[Reader]:
        """One consistent view, which never waits for a writer."""
        try:
            reader = self._idle.pop()
        except IndexError:
            reader = Reader(self._connect_reader())
        reader.connection.set_progress_handler(cancelled, _STEPS_BETWEEN_CANCEL_CHECKS)
        reader.connection.execute("BEGIN")
        try:
            yield reader
        finally:
            reader.connection.set_progress_handler(None, 0)
            reader.connection.rollback()
            if len(self._idle) < _IDLE_READERS:
                self._idle.append(reader)
            else:
                reader.connection.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().connection.close()

    def delete(self) -> None:
        self.close()
        shutil.rmtree(self.directory)

    def _connect_reader(self) -> sqlite3.Connection:
        connection = connect(self._file, durable=False)
        connection.execute("PRAGMA query_only = ON")
        connection.execute("PRAGMA cache_size = -16000")
        connection.execute("PRAGMA temp_store = MEMORY")  # Keeps what is searched for out of files.
        return connection
