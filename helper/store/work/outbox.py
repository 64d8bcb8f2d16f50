"""How far each send has got. It is on the disk before the server can act, so a crash never sends twice."""

import secrets
import sqlite3
import time
from collections.abc import Iterable
from enum import StrEnum
from typing import Final

import msgspec

from helper.api.writes import Sent
from helper.store.binding import EACH, each
from helper.store.work import Work

# Tells a send that is under way from one whose process died.
_THIS_RUN: Final = secrets.token_hex(8)

MAYBE_SENT: Final = Sent(
    outcome="unknown",
    note="The record of sends was damaged on the disk, so this draft may have gone out, and Maho won't send"
    " it. Tell the person to check Sent, and save a new draft if it is still wanted.",
)


class Stage(StrEnum):
    # The server can't have the whole mail.
    BEGUN = "begun"
    # It may have.
    RELEASED = "released"


class Attempt(msgspec.Struct):
    stage: Stage
    under_way: bool
    # None while under way, and after a crash.
    result: Sent | None


def last_attempt(connection: sqlite3.Connection, mail: int) -> Attempt | None:
    row = connection.execute("SELECT stage, run, result FROM outbox WHERE mail = ?", [mail]).fetchone()
    if row is None:
        return None
    stage, run, result = row
    return Attempt(Stage(stage), run == _THIS_RUN, msgspec.json.decode(result, type=Sent) if result else None)


def begin(connection: sqlite3.Connection, mail: int) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO outbox (mail, stage, run) VALUES (?, ?, ?)", [mail, Stage.BEGUN, _THIS_RUN]
    )


def release(connection: sqlite3.Connection, mail: int) -> bool:
    """Whether the send is still this process's to finish."""
    sql = "UPDATE outbox SET stage = ? WHERE mail = ? AND run = ?"
    return connection.execute(sql, [Stage.RELEASED, mail, _THIS_RUN]).rowcount == 1


def end(connection: sqlite3.Connection, mail: int, result: Sent | None) -> None:
    """With no result, the attempt reads as a crash at its stage. Does nothing to one that has ended."""
    connection.execute(
        "UPDATE outbox SET run = NULL, result = ? WHERE mail = ? AND run = ?",
        [msgspec.json.encode(result) if result else None, mail, _THIS_RUN],
    )


def bar(connection: sqlite3.Connection, mails: Iterable[int]) -> None:
    """After rows were lost. One more row, numbered minus the time, stands for the drafts not in sight now."""
    connection.executemany(
        "INSERT OR IGNORE INTO outbox (mail, stage, result) VALUES (?, ?, ?)",
        [(mail, Stage.RELEASED, msgspec.json.encode(MAYBE_SENT)) for mail in (*mails, -int(time.time()))],
    )


def lost_until(connection: sqlite3.Connection) -> int | None:
    """When rows were last lost."""
    until: int | None = connection.execute("SELECT -min(mail) FROM outbox WHERE mail < 0").fetchone()[0]
    return until


def is_sending(work: Work) -> bool:
    with work.reading() as connection:
        return connection.execute("SELECT 1 FROM outbox WHERE run = ?", [_THIS_RUN]).fetchone() is not None


def tried_to_send(connection: sqlite3.Connection, mails: Iterable[int]) -> list[int]:
    return [
        mail for (mail,) in connection.execute(f"SELECT mail FROM outbox WHERE mail IN {EACH}", [each(mails)])
    ]
