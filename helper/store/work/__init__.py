"""An account's unfinished work: the journal, drafts and the outbox. None of it can be downloaded again."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from sqlite_utils import Database, Migrations

from helper.store.database import run_script
from helper.store.durable import Durable
from helper.store.faults import Fault

migrations: Final = Migrations("work")


@migrations(name="001_work")
def _work(database: Database) -> None:
    run_script(database, _TABLES)


_TABLES: Final = """
CREATE TABLE journal (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    batch TEXT NOT NULL,
    at INTEGER NOT NULL,
    task BLOB NOT NULL,
    tried INTEGER NOT NULL DEFAULT 0,  -- a server may have seen it
    outcome TEXT,  -- NULL while pending; then done or failed
    reason TEXT,
    shown INTEGER NOT NULL DEFAULT 0,  -- the copy reflects the outcome
    mail INTEGER,
    raw BLOB  -- of an upload, until it is done
) STRICT

CREATE INDEX journal_by_batch ON journal (batch)

CREATE INDEX journal_open ON journal (mail) WHERE NOT shown

CREATE TABLE drafts (
    mail INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    recipe BLOB,  -- how it was made, for changing it
    answers INTEGER,
    replaced INTEGER NOT NULL DEFAULT 0
) STRICT

CREATE TABLE outbox (
    mail INTEGER PRIMARY KEY,
    stage TEXT NOT NULL,
    run TEXT,  -- of the helper that is sending it; NULL once that has ended
    result BLOB
) STRICT
"""


class Work(Durable):
    def __init__(self, directory: Path, on_fault: Callable[[Fault], None]) -> None:
        super().__init__(directory / "work.db", on_fault)
