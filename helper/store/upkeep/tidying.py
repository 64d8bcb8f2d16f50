"""Forgetting what work.db says of mail that is gone, and removing files that were set aside."""

import sqlite3
import time
from typing import Final

import msgspec

from helper.api.writes import Sent
from helper.store.binding import EACH, each
from helper.store.copy import Copy
from helper.store.folders import folder_number
from helper.store.reader import Reader
from helper.store.upkeep import aside
from helper.store.work.tasks import Change, MakeFolder, Task, Upload

# For so long, a caller may still ask what came of a write, and Sent is watched for a doubled copy.
_GRACE_S: Final = 2 * 3600


def tidy(copy: Copy, *, vacuum: bool = False) -> None:
    """Writes nothing where there is nothing to forget, unless told to `vacuum`."""
    aside.discard_expired(copy)
    if aside.is_rebuilding(copy.directory):  # No mail is known to be gone.
        return
    with copy.work.reading() as connection, copy.reading() as reader:
        recipes = _gone(connection, reader, "drafts", "recipe")
        results = _bare_results(connection, _gone(connection, reader, "outbox", "result"))
        serials = _rows_about_nothing(copy, connection, reader)
        if copy.fault:  # The reader may be an empty stand-in.
            return
    if recipes or results or serials:
        with copy.work.transaction() as connection:
            connection.execute(f"UPDATE drafts SET recipe = NULL WHERE mail IN {EACH}", [each(recipes)])
            connection.executemany("UPDATE outbox SET result = ? WHERE mail = ?", results)
            connection.execute(f"DELETE FROM journal WHERE serial IN {EACH}", [each(serials)])
    if vacuum or recipes or results or serials:
        with copy.work.writing() as connection:
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _gone(connection: sqlite3.Connection, reader: Reader, table: str, column: str) -> set[int]:
    """Mails with a value there, which the copy doesn't hold and no pending or recent task is about."""
    rows = connection.execute(
        f"""SELECT mail FROM {table} WHERE {column} IS NOT NULL
        EXCEPT SELECT mail FROM journal WHERE NOT shown OR at > ?""",
        [int(time.time()) - _GRACE_S],
    )
    mails = {mail for (mail,) in rows}
    return mails - reader.keys_of(mails).keys()


def _bare_results(connection: sqlite3.Connection, mails: set[int]) -> list[tuple[bytes, int]]:
    """Without recipients and the server's words. The outcome stays, so that nothing is sent twice."""
    sql = f"SELECT result, mail FROM outbox WHERE mail IN {EACH}"
    changed = []
    for packed, mail in connection.execute(sql, [each(mails)]):
        result = msgspec.json.decode(packed, type=Sent)
        if result != (bare := Sent(outcome=result.outcome, note=result.note)):
            changed.append((msgspec.json.encode(bare), mail))
    return changed


def _rows_about_nothing(copy: Copy, connection: sqlite3.Connection, reader: Reader) -> list[int]:
    """Finished tasks that hold a Message-ID, a label or a name, and whose mail or folder is gone."""
    sql = "SELECT serial, task, reason FROM journal WHERE shown AND at <= ?"
    folders = {folder.id for folder in reader.folders()}
    serials: list[int] = []
    mails: dict[int, int] = {}
    for serial, packed, reason in connection.execute(sql, [int(time.time()) - _GRACE_S]):
        match msgspec.msgpack.decode(packed, type=Task):
            case MakeFolder(parts) if folder_number(copy.account, parts) not in folders:
                serials.append(serial)
            case Upload(mail):
                mails[serial] = mail
            case Change(mail, add_labels=added, remove_labels=removed) if added or removed or reason:
                mails[serial] = mail
    held = reader.keys_of(mails.values())
    return serials + [serial for serial, mail in mails.items() if mail not in held]
