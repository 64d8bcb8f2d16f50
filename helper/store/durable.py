"""A database that is opened for each use, and whose commits outlast a power cut."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from helper.store.database import connect, connect_to_read
from helper.store.door import Door
from helper.store.faults import Fault


class Durable:
    def __init__(self, file: Path, on_fault: Callable[[Fault], None]) -> None:
        self.door = Door(file, on_fault)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.door.entered(), closing(connect_to_read(self.door.file)) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.door.entered(), closing(connect(self.door.file, durable=True)) as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """On the disk when it ends."""
        with self.writing() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
