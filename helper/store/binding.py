"""Handing values to a statement."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Final

import msgspec
from more_itertools import sliced

# Binds a whole list to one parameter: f"WHERE key IN {EACH}", [each(keys)].
EACH: Final = "(SELECT value FROM json_each(?))"
_ROWS_A_STATEMENT: Final = 50


def each(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


def insert(connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    """Quicker than `executemany`, which opens every index anew for each row. Within a transaction."""
    for some in sliced(rows, _ROWS_A_STATEMENT):
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        # OR FAIL spares SQLite a copy of each page to undo the statement by. An error undoes everything.
        connection.execute(f"INSERT OR FAIL INTO {table} VALUES {values}", [*chain.from_iterable(some)])


class Parameters(dict[str, object]):
    """The named values of a statement that is built in pieces."""

    def bind(self, value: object) -> str:
        name = f"p{len(self)}"
        self[name] = value
        return f":{name}"
