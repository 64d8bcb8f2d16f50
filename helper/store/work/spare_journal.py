"""The pending tasks again, in the copy, for when work.db is damaged. It has an upload's bytes anyway."""

import sqlite3

import msgspec

from helper.store.reader import Reader
from helper.store.work import journal
from helper.store.work.tasks import Task, Upload
from helper.store.writer import Writer


def refresh(writer: Writer) -> None:
    """Within a transaction, so that the last to write has read the latest."""
    connection = writer.reader.connection
    connection.execute("DELETE FROM spare_journal")
    connection.executemany(
        "INSERT INTO spare_journal VALUES (?, ?, ?)",
        [(row.serial, row.batch, msgspec.msgpack.encode(row.task)) for row in journal.pending(writer.work)],
    )


def restore(reader: Reader, work: sqlite3.Connection) -> None:
    for serial, batch, packed in reader.connection.execute("SELECT * FROM spare_journal").fetchall():
        task, raw = msgspec.msgpack.decode(packed, type=Task), None
        if isinstance(task, Upload):
            if (key := reader.key_of(task.mail)) is None:
                continue
            raw = reader.raw(reader.mails([key])[0])
        journal.put_back(work, serial, batch, task, raw)
