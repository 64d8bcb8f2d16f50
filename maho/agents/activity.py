"""The record of who called what, when, and how it ended. It holds ids and outcomes, never text."""

import logging
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Final

from helper.api.ids import ACCOUNT_ID, Kind
from helper.api.limits import LIMITS
from maho.errors import MahoError
from maho.profile.migrating import migrate

log = logging.getLogger(__name__)

_ANY_ID: Final = f"{ACCOUNT_ID}|{Kind.EMAIL.pattern}|{Kind.FOLDER.pattern}"
# Inside a JSON string a quote is escaped, so mail can't imitate this.
_ID: Final = re.compile(f'"(?:id|email_id|draft_id|folder_id|account_id)":"({_ANY_ID})"'.encode())
_IDS_KEPT: Final = 20
_SAVE_AFTER_S: Final = 0.5
_MIGRATIONS: Final = (
    # Two threads can each find the file new.
    """CREATE TABLE IF NOT EXISTS calls (
        at INTEGER PRIMARY KEY, caller TEXT, tool TEXT, outcome TEXT, detail TEXT, ids TEXT, undo TEXT
    ) STRICT;""",
)


class Outcome(StrEnum):
    ALLOWED = "allowed"
    APPROVED = "approved"
    DENIED = "denied"
    # Refused for its arguments, or failed in the helper, with no approval given.
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class Entry:
    # Nanoseconds since 1970, made unique.
    at: int
    caller: str
    # Empty for a tool that doesn't exist, as its name is the caller's text.
    tool: str
    outcome: str = Outcome.CANCELLED
    # A denial's reason code, or in Maho's own words how an approved write ended.
    detail: str = ""
    # Space-separated: the first few that the result named.
    ids: str = ""
    # What to pass to Undo, while that is on offer.
    undo: str = ""


class Activity:
    """Any thread may use it. Reads are saved in batches, so that they never wait for the disk."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._unsaved: list[tuple[Entry, bytes]] = []
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()
        self._saving = threading.Lock()
        self._last_at = 0

    def begin(self, caller: str, tool: str) -> Entry:
        self._last_at = max(time.time_ns(), self._last_at + 1)
        return Entry(self._last_at, caller, tool)

    def record(self, entry: Entry, result: bytes = b"") -> None:
        """Recording an entry again replaces it."""
        with self._lock:
            self._unsaved.append((entry, result))
            if self._timer is None:
                self._timer = threading.Timer(_SAVE_AFTER_S, self.save)
                self._timer.start()

    def latest(self, limit: int, *, without_reads: bool = False) -> list[Entry]:
        self.save()
        where = f"WHERE outcome != '{Outcome.ALLOWED}'" if without_reads else ""
        try:
            with self._database() as database:
                rows = database.execute(f"SELECT * FROM calls {where} ORDER BY at DESC LIMIT ?", [limit])
                return [Entry(*row) for row in rows]
        except sqlite3.Error as error:
            raise MahoError(
                f"Calls aren't being recorded, as Maho can't use {self._file}: {error}."
                " Put that right, or move the file away to start afresh."
            ) from None

    def save(self) -> None:
        with self._saving:
            with self._lock:
                unsaved, self._unsaved = self._unsaved, []
                if self._timer:
                    self._timer.cancel()
                    self._timer = None
            for entry, result in unsaved:
                entry.ids = (
                    entry.ids or b" ".join(list(dict.fromkeys(_ID.findall(result)))[:_IDS_KEPT]).decode()
                )
            try:
                if unsaved:
                    self._insert([entry for entry, _ in unsaved])
            except sqlite3.Error:
                log.exception("The activity record can't be written")

    def _insert(self, entries: list[Entry]) -> None:
        with self._database() as database:
            database.executemany(
                "REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)", [[*vars(e).values()] for e in entries]
            )

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file)) as database, database:
            migrate(database, _MIGRATIONS)
            database.execute(
                "DELETE FROM calls WHERE at < ?", [time.time_ns() - LIMITS.activity_days * 86_400 * 10**9]
            )
            yield database
