"""Putting mail into the index of words, and taking it out.

Change it for many mails in a row, in ascending order. Any other write between two makes it save a segment.
"""

from typing import Final

from helper.store.binding import insert
from helper.store.intake.entries import Entry, Words, indexed_words
from helper.store.reader import Reader
from helper.store.records import StoredMail
from helper.store.writer import Writer

_FIELDS: Final = "subject, sender, recipients, cc, filename, body, attached"
_COLUMNS: Final = f"rowid, {_FIELDS}"
_VALUES: Final = "?, ?, ?, ?, ?, ?, ?, ?"


def index_in_background(writer: Writer, new: dict[int, Entry]) -> None:
    """Through a table in memory, so that it is one statement, which never waits for the interpreter."""
    connection = writer.reader.connection
    connection.execute(f"CREATE TEMP TABLE IF NOT EXISTS unindexed (key INTEGER PRIMARY KEY, {_FIELDS})")
    connection.execute("DELETE FROM unindexed")
    insert(connection, "unindexed", [(key, *new[key].words) for key in sorted(new)])
    # The index takes ascending keys twice as fast.
    writer.end_in_background(f"INSERT INTO words ({_COLUMNS}) SELECT * FROM unindexed ORDER BY key")


def words_of(reader: Reader, mail: StoredMail) -> Words:
    """What the index should hold of it, going by what is stored."""
    return indexed_words(reader.parsed(mail), reader.extracts(mail).values())


def index(reader: Reader, key: int, words: Words) -> None:
    reader.connection.execute(f"INSERT INTO words ({_COLUMNS}) VALUES ({_VALUES})", (key, *words))


def unindex(reader: Reader, key: int, words: Words) -> None:
    sql = f"INSERT INTO words (words, {_COLUMNS}) VALUES ('delete', {_VALUES})"
    reader.connection.execute(sql, (key, *words))
