"""Reading what can still be read of a damaged database."""

import sqlite3
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeVar

from helper.store.database import PAGE_BYTES, size_of
from helper.store.faults import will_pass
from helper.store.upkeep.replacing import replacement_of

T = TypeVar("T")

_HEADER_BYTES: Final = 100
_PAGE_COUNT_AT: Final = 28
_LAST_ROWID: Final = (1 << 63) - 1


@contextmanager
def wreck(file: Path) -> Iterator[sqlite3.Connection]:
    """Call it before the replacement is filled: an empty one lends its header, or its whole schema page."""
    first_page = bytearray(replacement_of(file).read_bytes()[:PAGE_BYTES])
    first_page[_PAGE_COUNT_AT : _PAGE_COUNT_AT + 4] = bytes(4)  # SQLite then goes by the file's size.
    for graft in (first_page[:_HEADER_BYTES], first_page):
        with closing(open_leniently(file)) as connection:
            tables = readable(lambda: connection.execute("SELECT name FROM sqlite_master").fetchall())
        if tables or size_of(file) <= PAGE_BYTES:
            break
        with file.open("r+b") as damaged:
            damaged.write(graft)
    with closing(open_leniently(file)) as connection:
        yield connection


def readable(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except Exception as error:  # A damaged record can hold any value of any type.
        if will_pass(error):
            raise
        return None


def each_readable(connection: sqlite3.Connection, table: str, read: Callable[[int], T]) -> Iterator[T | None]:
    """What `read` makes of each rowid, with None wherever any are lost."""
    for rowid in _rowids(connection, table):
        yield None if rowid is None else readable(partial(read, rowid))


def rows(connection: sqlite3.Connection, table: str) -> Iterator[dict[str, Any] | None]:
    def row_at(rowid: int) -> dict[str, Any] | None:
        cursor = connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", [rowid])
        return dict(zip((column[0] for column in cursor.description), cursor.fetchone(), strict=True))

    return each_readable(connection, table, row_at)


def _rowids(connection: sqlite3.Connection, table: str) -> Iterator[int | None]:
    """In order, with None for each stretch that can't be read."""

    def first_from(start: int) -> list[tuple[int]] | None:
        sql = f"SELECT rowid FROM {table} NOT INDEXED WHERE rowid >= ? ORDER BY rowid LIMIT 1"
        found = readable(lambda: connection.execute(sql, [start]).fetchall())
        return None if found and found[0][0] < start else found

    start = 0
    while start < _LAST_ROWID:
        if (found := first_from(start)) is None:
            yield None
            start = _past_damage(start, lambda rowid: first_from(rowid) is not None)
        elif found:
            yield found[0][0]
            start = found[0][0] + 1
        else:
            return


def _past_damage(bad: int, can_read_from: Callable[[int], bool]) -> int:
    """Leaps ever further ahead, then narrows down on the first rowid that can be sought again."""
    leap = 1
    while not can_read_from(good := min(bad + leap, _LAST_ROWID)) and good < _LAST_ROWID:
        bad, leap = good, leap * 2
    return bisect_left(range(good), True, lo=bad + 1, key=can_read_from)


def open_leniently(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, isolation_level=None)
    # Lets SQLite get past a file shorter than its header says, and past a damaged entry in the schema.
    connection.execute("PRAGMA writable_schema = ON")
    connection.execute("PRAGMA query_only = ON")
    return connection
