"""Ridding the copy's files of deleted mail, in steps so short that sync hardly waits. It can be resumed.

SQLite zeroes what it deletes, but for three places: the index keeps deleted words until its segments are
merged, a page keeps stale copies of the rows that were moved out of it, and the log keeps old pages.
"""

import sqlite3
import time
from typing import Final

from helper.store.copy import Copy
from helper.store.database import has_log, size_of
from helper.store.reader import Reader
from helper.store.spare import Spare
from helper.store.upkeep import tidying
from helper.store.upkeep.page_gaps import PageGaps
from helper.store.writer import Writer

# Each scrub goes over the whole copy, so a larger one is scrubbed less often.
_PAUSE_S_PER_BYTE: Final = 5e-6
_LEAST_PAUSE_S: Final = 60
_LONGEST_PAUSE_S: Final = 6 * 3600
_INDEX_PAGES_A_STEP: Final = 500
_FILE_PAGES_A_STEP: Final = 2_000
# A file lock isn't fair to those who wait for it.
_BETWEEN_STEPS_S: Final = 0.01
_LOG_RETRY_S: Final = 1


def is_needed(reader: Reader) -> bool:
    return bool(reader.column("SELECT 1 FROM scrub WHERE deletions > scrubbed", ()))


def ask_for(connection: sqlite3.Connection) -> None:
    connection.execute("UPDATE scrub SET deletions = deletions + 1")


def pause_s(copy: Copy) -> float:
    return min(max(size_of(copy.door.file) * _PAUSE_S_PER_BYTE, _LEAST_PAUSE_S), _LONGEST_PAUSE_S)


def scrub(copy: Copy) -> None:
    """Only for a process that has no other connection to the copy: see PageGaps."""
    tidying.tidy(copy, vacuum=True)
    copy.close()
    with PageGaps(copy.door.file) as gaps, copy.writing() as writer:
        if writer.reader.column("SELECT 1 FROM scrub WHERE covering = scrubbed", ()):
            _begin(writer)
        if copy.spare.door.file.exists():
            _wipe_spare(copy.spare)
        while writer.reader.column("SELECT 1 FROM scrub WHERE next_page IS NULL", ()):
            _merge_some(writer)
            time.sleep(_BETWEEN_STEPS_S)
        while not _wipe_some(writer, gaps):
            time.sleep(_BETWEEN_STEPS_S)


def _begin(writer: Writer) -> None:
    with writer.transaction() as connection:
        # A negative number puts every segment in one merge. A positive one carries that on.
        connection.execute("INSERT INTO words (words, rank) VALUES ('merge', -1)")
        connection.execute("UPDATE scrub SET covering = deletions, next_page = NULL")


def _wipe_spare(spare: Spare) -> None:
    with PageGaps(spare.door.file) as gaps:
        first = 1
        while True:
            with spare.writing() as connection, connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                connection.execute("BEGIN IMMEDIATE")
                if not has_log(spare.door.file):
                    if gaps.wipe(first, _FILE_PAGES_A_STEP):
                        return
                    first += _FILE_PAGES_A_STEP
            time.sleep(_BETWEEN_STEPS_S)


def _merge_some(writer: Writer) -> None:
    with writer.transaction() as connection:
        before = connection.total_changes
        connection.execute("INSERT INTO words (words, rank) VALUES ('merge', ?)", [_INDEX_PAGES_A_STEP])
        if connection.total_changes - before < 2:  # How FTS5 says that there was nothing to do.
            connection.execute("UPDATE scrub SET next_page = 1")


def _wipe_some(writer: Writer, gaps: PageGaps) -> bool:
    """Returns whether the scrub has ended."""
    reader = writer.reader
    (version,) = reader.column("PRAGMA data_version", ())
    if not writer.empty_log():
        time.sleep(_LOG_RETRY_S)
        return False
    with writer.transaction() as connection:
        if reader.column("PRAGMA data_version", ()) != [version]:
            return False  # The log isn't empty any more.
        (first,) = reader.column("SELECT next_page FROM scrub", ())
        is_last = gaps.wipe(first, _FILE_PAGES_A_STEP)
        # This commit also makes every other connection forget the pages that it has cached.
        connection.execute("UPDATE scrub SET next_page = ?", [first + _FILE_PAGES_A_STEP])
        if is_last:
            connection.execute("UPDATE scrub SET scrubbed = covering")
    return is_last
