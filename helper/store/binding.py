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
        row = f"({','.join('?' * len(some[0]))})"
        # OR FAIL spares SQLite a copy of each page to undo the statement by. An error undoes everything.
        statement = f"INSERT OR FAIL INTO {table} VALUES {row}"
        if len(some) == _ROWS_A_STATEMENT:
            connection.execute(statement + f",{row}" * (len(some) - 1), [*chain.from_iterable(some)])
        else:  # A statement of each length would stay cached, along with its last values.
            connection.executemany(statement, some)


class Parameters(dict[str, object]):
    """The named values of a statement that is built in pieces."""

    def bind(self, value: object) -> str:
        name = f"p{len(self)}"
        self[name] = value
        return f":{name}"
