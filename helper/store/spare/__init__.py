"""Imported mail has no server, so it is stored twice. The copy and its spare are each remade of the other."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from sqlite_utils import Database, Migrations

from helper.store.database import create, run_script
from helper.store.durable import Durable
from helper.store.faults import Fault
from helper.store.upkeep.replacing import discard

migrations: Final = Migrations("spare")


@migrations(name="001_spare")
def _spare(database: Database) -> None:
    run_script(database, _TABLES)


_TABLES: Final = """
CREATE TABLE state (
    outline BLOB,  -- NULL until the spare has once caught up with the copy
    checked INTEGER NOT NULL DEFAULT (CAST(strftime('%s') AS INTEGER))  -- when all of it was last read
) STRICT

INSERT INTO state DEFAULT VALUES

CREATE TABLE folders (id INTEGER PRIMARY KEY, spec BLOB NOT NULL) STRICT

CREATE TABLE mails (
    id INTEGER NOT NULL UNIQUE,
    thread INTEGER NOT NULL,
    received INTEGER NOT NULL,
    homes TEXT NOT NULL,
    content INTEGER PRIMARY KEY
) STRICT

-- As the copy packs them. Apart, because changing a row would write its source again.
CREATE TABLE contents (number INTEGER PRIMARY KEY, parsed BLOB NOT NULL, raw BLOB NOT NULL) STRICT
"""


class Spare(Durable):
    """Its file is made when it is first used, so only an imported account has one."""

    def __init__(self, directory: Path, on_fault: Callable[[Fault], None]) -> None:
        super().__init__(directory / "spare.db", on_fault)
        self._turn = threading.Lock()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._turn:
            if not self.door.file.exists():
                self._create()
            with super().transaction() as connection:
                yield connection

    def _create(self) -> None:
        with self.door.entered():
            try:
                create(self.door.file, migrations)
            except sqlite3.Error:
                discard(self.door.file)
                raise
