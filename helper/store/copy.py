"""An account's local copy, and the connections to it."""

import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Final

from sqlite_utils import Database

from helper.accounts.account import Account
from helper.store import schema, spare, work
from helper.store.database import STEPS_BETWEEN_CANCEL_CHECKS, Connection, connect_to_read, create, migrate
from helper.store.door import Door
from helper.store.faults import Damaged, Fault
from helper.store.reader import Reader
from helper.store.upkeep.replacing import replacement_of
from helper.store.writer import Writer

_IDLE_READERS: Final = 4


class Copy:
    def __init__(
        self,
        account: Account,
        mail_directory: Path,
        on_commit: Callable[[], None],
        on_fault: Callable[[Fault], None],
    ) -> None:
        self.account = account
        self.directory = mail_directory / account.id
        self.door = Door(self.directory / "copy.db", on_fault)
        self.work = work.Work(self.directory, on_fault)
        self.spare = spare.Spare(self.directory, on_fault)
        self.doors = (self.door, self.work.door, self.spare.door)
        # Held while the journal of imported mail is carried out.
        self.changing = threading.Lock()
        # What the copy can't record of itself: that sync has yet to take it over, that sync waits
        # for room on the disk, and what a repair couldn't save.
        self.stale = False
        self.paused = False
        self.loss = ""
        self._on_commit = on_commit
        self._idle: list[tuple[Connection, Reader]] = []

    @property
    def fault(self) -> Fault | None:
        """Why one of its files can't be used."""
        return self.door.fault or self.work.door.fault or self.spare.door.fault

    def create(self) -> None:
        self.directory.mkdir(exist_ok=True)
        create(self.door.file, schema.migrations)
        create(self.work.door.file, work.migrations)

    def open(self) -> None:
        """Brings its files up to date, or sets `fault`."""
        files = {self.door: schema.migrations, self.work.door: work.migrations}
        if self.spare.door.file.exists():
            files[self.spare.door] = spare.migrations
        found: dict[Door, Fault] = {}
        for door, migrations in files.items():
            try:
                migrate(door.file, migrations)
                if replacement_of(door.file).exists():  # A rebuild was cut short.
                    found[door] = Damaged(door.file.name)
            except Damaged as damage:
                found[door] = damage
            except Fault as refusal:
                # No file makes sense without the others, so none may be repaired or changed.
                found = dict.fromkeys(self.doors, refusal)
                break
        for door in self.doors:
            door.fault = found.get(door)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        with self.door.entered(), closing(self.writer_of(self.door.file)) as writer:
            yield writer

    def writer_of(self, file: Path) -> Writer:
        return Writer(self.account, file, self.work, self._on_commit)

    @contextmanager
    def reading(self, cancelled: Callable[[], bool] = bool) -> Iterator[Reader]:
        """One consistent view, which never waits for a writer. It is empty while the file can't be used."""
        if self.door.fault:
            with closing(sqlite3.connect(":memory:", check_same_thread=False)) as empty:
                empty.deserialize(_empty_copy())
                yield Reader(empty)
            return
        connection = None
        with self.door.entered(lambda: connection is None or connection.is_to_blame()):
            try:
                connection, reader = self._idle.pop()
            except IndexError:
                connection = self._connect_reader()
                reader = Reader(connection)
            connection.set_progress_handler(cancelled, STEPS_BETWEEN_CANCEL_CHECKS)
            connection.execute("BEGIN")
            try:
                yield reader
            finally:
                connection.set_progress_handler(None, 0)
                connection.rollback()
                if len(self._idle) < _IDLE_READERS and not connection.frozen:
                    self._idle.append((connection, reader))
                else:
                    connection.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    def delete(self) -> None:
        self.close()
        shutil.rmtree(self.directory, ignore_errors=True)  # The next start removes what is left.

    def _connect_reader(self) -> Connection:
        connection = connect_to_read(self.door.file)
        connection.execute("PRAGMA cache_size = -16000")
        connection.execute("PRAGMA temp_store = MEMORY")  # Keeps what is searched for out of files.
        return connection


@cache
def _empty_copy() -> bytes:
    with closing(sqlite3.connect(":memory:")) as connection:
        schema.migrations.apply(Database(connection, execute_plugins=False))
        return connection.serialize()
