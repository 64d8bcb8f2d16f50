"""Mail whose index isn't all that it could be: its attachments are unread, or its parse is out of date."""

from collections.abc import Sequence
from typing import Final

import msgspec
import zstandard

from helper.accounts.account import Account
from helper.extraction.model import Extract
from helper.message.model import VERSION
from helper.store.binding import EACH, each
from helper.store.intake.entries import Entry
from helper.store.intake.mails import forget_extracts, replace_content
from helper.store.intake.threads import assign_threads
from helper.store.intake.words import index, unindex, words_of
from helper.store.reader import Reader
from helper.store.records import END_OF_TIME, StoredMail, Summary, Trait
from helper.store.writer import Writer

_OUTDATED: Final = f"SELECT number FROM contents WHERE parser < {VERSION}"
_QUEUED_AT_A_TIME: Final = 10_000
_FROM_PARSING: Final = Trait.ATTACHMENT | Trait.BULK
_pack: Final = msgspec.msgpack.Encoder().encode


class Reading(msgspec.Struct):
    """What was made of one mail in the backlog."""

    mail: StoredMail
    # If it was parsed again.
    entry: Entry | None
    # By attachment id.
    extracts: dict[str, Extract]
    warnings: list[str]


def queue_some_outdated(writer: Writer) -> None:
    """Quick at any size, and enough to start the process that queues the rest."""
    if not writer.reader.state().backlog:
        _queue_outdated_before(writer, END_OF_TIME)


def queue_outdated(writer: Writer) -> None:
    before = END_OF_TIME
    while keys := _queue_outdated_before(writer, before):
        before = min(keys)


def _queue_outdated_before(writer: Writer, key: int) -> list[int]:
    if not writer.reader.column(f"{_OUTDATED} LIMIT 1", ()):
        return []
    keys = writer.reader.column(
        f"""SELECT key FROM mails WHERE key < ? AND NOT traits & {Trait.BACKLOG} AND NOT EXISTS (
            SELECT 1 FROM contents INDEXED BY contents_by_parser WHERE parser = {VERSION} AND number = content
        ) ORDER BY key DESC LIMIT {_QUEUED_AT_A_TIME}""",
        [key],
    )
    with writer.transaction() as connection:
        connection.execute(
            f"UPDATE mails SET traits = traits | {Trait.BACKLOG} WHERE key IN {EACH}", [each(keys)]
        )
    return keys


def due(reader: Reader, account: Account, limit: int) -> list[StoredMail]:
    """Newest first. None during an import, which takes every core and is soon over."""
    state = reader.state()
    if not (state.backlog and (account.imap or state.caught_up or state.error)):
        return []
    sql = f"SELECT key FROM mails WHERE traits & {Trait.BACKLOG} AND visibility > 0 ORDER BY key DESC LIMIT ?"
    return reader.mails(reader.column(sql, [limit]))


def is_outdated(reader: Reader, mail: StoredMail) -> bool:
    return bool(reader.column(f"{_OUTDATED} AND number = ?", [mail.content]))


def record(writer: Writer, readings: Sequence[Reading]) -> None:
    with writer.transaction():
        reader, changes = writer.reader, []
        for reading in sorted(readings, key=lambda reading: reading.mail.key):
            for mail in reader.mails([reading.mail.key]):
                # Meanwhile sync may have dropped it, or replaced its start with the whole.
                if (mail.content, mail.traits) == (reading.mail.content, reading.mail.traits):
                    before = words_of(reader, mail)
                    _replace(reader, mail, reading)
                    if (after := words_of(reader, mail)) != before:
                        changes.append((mail.key, before, after))
        for key, before, after in changes:
            unindex(reader, key, before)
            index(reader, key, after)


def _replace(reader: Reader, mail: StoredMail, reading: Reading) -> None:
    connection = reader.connection
    traits = mail.traits & ~Trait.BACKLOG
    if entry := reading.entry:
        traits = traits & ~_FROM_PARSING | entry.traits & _FROM_PARSING
        _replace_parse(reader, mail, entry)
    elif is_outdated(reader, mail):  # The parser failed on it, and would at every start.
        connection.execute("UPDATE contents SET parser = ? WHERE number = ?", (VERSION, mail.content))
    connection.execute("UPDATE mails SET traits = ? WHERE key = ?", (traits, mail.key))
    forget_extracts(connection, mail)
    if reading.extracts or reading.warnings:
        connection.execute(
            "INSERT INTO extracts VALUES (?, ?, ?)",
            (mail.content, _pack(reading.warnings), zstandard.compress(_pack(reading.extracts))),
        )


def _replace_parse(reader: Reader, mail: StoredMail, entry: Entry) -> None:
    summary = msgspec.msgpack.decode(entry.summary, type=Summary)
    summary.date = mail.summary.date  # The order was made of it.
    replace_content(reader.connection, mail, entry, _pack(summary))
    reader.connection.execute(
        "UPDATE mails SET sender = ?, sender_backwards = ?, list_id = ? WHERE key = ?",
        (entry.sender, entry.sender[::-1], entry.list_id, mail.key),
    )
    assign_threads(reader.connection, [[mail.thread, *entry.links]])
