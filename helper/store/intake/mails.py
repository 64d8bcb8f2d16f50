"""Adding, finishing and dropping mails."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, TypeVar

from more_itertools import constrained_batches

from helper.message.model import VERSION
from helper.store.binding import EACH, each, insert
from helper.store.intake.entries import Entry
from helper.store.intake.threads import assign_threads
from helper.store.intake.words import index, index_in_background, unindex, words_of
from helper.store.lookups import mails_with_ids
from helper.store.reader import Reader
from helper.store.records import COUNTER_BITS, Place, StoredMail, Trait, Visibility
from helper.store.showing import show
from helper.store.writer import Writer

T = TypeVar("T")

# A batch is one command to a server, and one job for a parser.
_BATCH_MAILS: Final = 1_000
_BATCH_BYTES: Final = 4_000_000

_COUNTER_MASK: Final = (1 << COUNTER_BITS) - 1


def in_batches(mails: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    return map(list, constrained_batches(mails, _BATCH_BYTES, _BATCH_MAILS, size_of, strict=False))


def add_mails(writer: Writer, batch: Sequence[tuple[Place, Entry]]) -> int:
    """Fills places that have been listed. Returns how many of the mails are new."""
    with writer.transaction() as connection:
        keys = writer.reader.keys_of(entry.id for _, entry in batch)
        taken = set(
            writer.reader.column(
                f"SELECT key FROM mails WHERE key IN {EACH}", [each(_natural_key(*mail) for mail in batch)]
            )
        )
        new: dict[int, Entry] = {}
        for place, entry in batch:
            if entry.id not in keys:
                key = _natural_key(place, entry)
                if key in taken or key in new:
                    key = _free_key(connection, key, new)
                keys[entry.id], new[key] = key, entry
        _insert(writer.reader, new)
        # OR FAIL spares SQLite a copy of each page to undo the statement by. An error undoes everything.
        connection.executemany(
            """UPDATE OR FAIL places SET key = ?
            WHERE folder = ? AND uidvalidity = ? AND uid = ? AND key IS NULL""",
            [(keys[entry.id], place.folder, place.uidvalidity, place.uid) for place, entry in batch],
        )
        show(writer, keys.values())
        if new:
            index_in_background(writer, new)
    return len(new)


def finish_mail(writer: Writer, mail_id: int, whole: Entry) -> None:
    """Replaces the start of a large mail with all of it."""
    with writer.transaction() as connection:
        for mail in mails_with_ids(writer.reader, [mail_id]):
            if mail.traits & Trait.UNFINISHED:
                unindex(writer.reader, mail.key, words_of(writer.reader, mail))
                forget_extracts(connection, mail)
                connection.execute("UPDATE mails SET traits = ? WHERE key = ?", (whole.traits, mail.key))
                replace_content(connection, mail, whole, whole.summary)
                index(writer.reader, mail.key, whole.words)


def replace_content(connection: sqlite3.Connection, mail: StoredMail, entry: Entry, summary: bytes) -> None:
    connection.execute(
        "UPDATE contents SET parser = ?, summary = ?, parsed = ?, raw = ? WHERE number = ?",
        (VERSION, summary, entry.parsed, entry.raw, mail.content),
    )


def forget_extracts(connection: sqlite3.Connection, mail: StoredMail) -> None:
    connection.execute("DELETE FROM extracts WHERE content = ?", [mail.content])


def drop_placeless(writer: Writer) -> None:
    """Call it only once every folder has synced: until then, a move looks like a deletion."""
    placeless = f"""SELECT key FROM mails WHERE visibility = {Visibility.GONE}
        AND NOT EXISTS (SELECT 1 FROM places WHERE places.key = mails.key) LIMIT {_BATCH_MAILS}"""
    while writer.reader.column(placeless, ()):
        with writer.transaction() as connection:
            mails = writer.reader.mails(sorted(writer.reader.column(placeless, ())))
            for mail in mails:
                unindex(writer.reader, mail.key, words_of(writer.reader, mail))
            for mail in mails:
                forget_extracts(connection, mail)
                connection.execute("DELETE FROM contents WHERE number = ?", [mail.content])
                connection.execute("DELETE FROM mails WHERE key = ?", [mail.key])


def _natural_key(place: Place, entry: Entry) -> int:
    """Mails of one second keep the order of their UIDs."""
    return entry.seconds << COUNTER_BITS | place.uid & _COUNTER_MASK


def _free_key(connection: sqlite3.Connection, key: int, unsaved: dict[int, Entry]) -> int:
    while True:
        (last,) = connection.execute(
            "SELECT (SELECT max(key) FROM mails WHERE key <= ?2) FROM mails WHERE key = ?1",
            (key, key | _COUNTER_MASK),
        ).fetchone() or (None,)
        if last is None and key not in unsaved:
            return key
        key = max(key, last or 0) + 1
        while key in unsaved:
            key += 1


def _insert(reader: Reader, new: dict[int, Entry]) -> None:
    connection, last = reader.connection, reader.downloads()
    threads = assign_threads(connection, [entry.links for entry in new.values()])
    numbers = range(last + 1, last + 1 + len(new))
    entries = list(zip(numbers, new, new.values(), threads, strict=True))
    insert(
        connection, "contents", [(number, VERSION, e.summary, e.parsed, e.raw) for number, _, e, _ in entries]
    )
    unshown = (0, 0, Visibility.GONE.value)
    rows = [
        (
            key,
            e.id,
            number,
            thread,
            e.received,
            e.size,
            e.traits,
            e.sender,
            e.sender[::-1],
            e.list_id,
            *unshown,
        )
        for number, key, e, thread in entries
    ]
    insert(connection, "mails", sorted(rows))
