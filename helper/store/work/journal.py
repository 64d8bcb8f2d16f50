"""The journal: what was approved, written down before any server hears of it."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import Final, Literal

import msgspec

from helper.api.limits import LIMITS
from helper.store.binding import EACH, each
from helper.store.work import Work
from helper.store.work.tasks import MakeFolder, Task, Upload

# Starts the name of the batch that follows a send.
SEND_BATCH: Final = "sent:"

_decode: Final = msgspec.msgpack.Decoder(Task).decode


class Row(msgspec.Struct):
    task: Task
    serial: int
    batch: str
    # How many times it has been begun. After any, a server may have seen it.
    tries: int
    outcome: Literal["done", "failed"] | None
    reason: str | None


def append(
    connection: sqlite3.Connection, batch: str, tasks: Sequence[Task], raw: bytes | None = None
) -> None:
    """`raw` belongs to the Upload among the tasks."""
    now = int(time.time())
    # Finished rows are kept for as long as Activity offers to undo them.
    connection.execute("DELETE FROM journal WHERE shown AND at < ?", [now - LIMITS.activity_days * 86_400])
    connection.executemany(
        "INSERT INTO journal (batch, at, task, mail, raw) VALUES (?, ?, ?, ?, ?)",
        [
            (
                batch,
                now,
                msgspec.msgpack.encode(task),
                _mail_of(task),
                raw if isinstance(task, Upload) else None,
            )
            for task in tasks
        ],
    )


def put_back(connection: sqlite3.Connection, serial: int, batch: str, task: Task, raw: bytes | None) -> None:
    """In its old place in the order. A row that is there already knows more, and stays."""
    connection.execute(
        "INSERT OR IGNORE INTO journal (serial, batch, at, task, mail, raw) VALUES (?, ?, ?, ?, ?, ?)",
        (serial, batch, int(time.time()), msgspec.msgpack.encode(task), _mail_of(task), raw),
    )


def pending(work: Work) -> list[Row]:
    return _rows(work, "NOT shown AND outcome IS NULL")


def refused(work: Work) -> list[Row]:
    """Those that stay pending though the server has said no."""
    return _rows(work, "NOT shown AND outcome IS NULL AND reason NOTNULL")


def unshown(work: Work) -> list[Row]:
    """What is pending, and what has ended without the copy showing so yet."""
    return _rows(work, "NOT shown")


def batch_rows(work: Work, batch: str) -> list[Row]:
    return _rows(work, "batch = ?", batch)


def recent_sends(work: Work, seconds: int) -> list[Row]:
    return _rows(work, f"batch GLOB '{SEND_BATCH}*' AND at > ?", int(time.time()) - seconds)


def raw_of(work: Work, row: Row) -> bytes | None:
    with work.reading() as connection:
        raw: bytes | None = connection.execute(
            "SELECT raw FROM journal WHERE serial = ?", [row.serial]
        ).fetchone()[0]
    return raw


def count_try(work: Work, rows: Iterable[Row]) -> None:
    _mark(work, "tried = tried + 1", rows)


def mark_refused(work: Work, row: Row, reason: str) -> None:
    with work.transaction() as connection:
        connection.execute("UPDATE journal SET reason = ? WHERE serial = ?", (reason, row.serial))


def mark_shown(work: Work, rows: Iterable[Row]) -> None:
    _mark(work, "shown = 1, raw = NULL", rows)


def conclude(work: Work, endings: Iterable[tuple[Row, str | None]]) -> None:
    """Each row with why it failed, or None."""
    with work.transaction() as connection:
        connection.executemany(
            "UPDATE journal SET outcome = iif(?1 IS NULL, 'done', 'failed'), reason = ?1 WHERE serial = ?2",
            [(reason, row.serial) for row, reason in endings],
        )


def _mail_of(task: Task) -> int | None:
    return None if isinstance(task, MakeFolder) else task.mail


def _mark(work: Work, assignment: str, rows: Iterable[Row]) -> None:
    if serials := [row.serial for row in rows]:
        with work.transaction() as connection:
            connection.execute(f"UPDATE journal SET {assignment} WHERE serial IN {EACH}", [each(serials)])


def _rows(work: Work, where: str, *parameters: object) -> list[Row]:
    sql = f"SELECT task, serial, batch, tried, outcome, reason FROM journal WHERE {where} ORDER BY +serial"
    with work.reading() as connection:
        return [Row(_decode(task), *rest) for task, *rest in connection.execute(sql, parameters)]
