"""How much has been downloaded within a day, for a provider that caps it."""

import time
from typing import Final

from helper.store.reader import Reader
from helper.store.writer import Writer

_HOUR_S: Final = 3_600
# The hour under way and the 24 before it, as nobody says when a provider's day begins.
_HOURS: Final = 25


def record(writer: Writer, size: int) -> None:
    with writer.transaction() as connection:
        connection.execute("DELETE FROM traffic WHERE hour < ?", [_first_hour()])
        connection.execute(
            "INSERT INTO traffic VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = bytes + ?2",
            (int(time.time()) // _HOUR_S, size),
        )


def spent(reader: Reader) -> int:
    return reader.column("SELECT coalesce(sum(bytes), 0) FROM traffic WHERE hour >= ?", [_first_hour()])[0]


def next_relief(reader: Reader) -> int:
    """When the oldest download stops counting, in Unix time."""
    sql = "SELECT coalesce(min(hour), ?1) FROM traffic WHERE hour >= ?1"
    return (reader.column(sql, [_first_hour()])[0] + _HOURS) * _HOUR_S


def _first_hour() -> int:
    return int(time.time()) // _HOUR_S - _HOURS + 1
