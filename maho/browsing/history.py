"""The pages that were visited, each once."""

import math
import sqlite3
import time
from concurrent.futures import Future
from typing import Final

from helper.api.limits import LIMITS
from maho.browsing.database import Database
from maho.browsing.places import Place, matching, words_of

# In completion, twice the visits make up for a last visit that is this much older.
_DOUBLING_S: Final = 7 * 86_400


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def visit(self, address: str, title: str) -> None:
        if len(address) > LIMITS.history_address_chars:
            return
        now = time.time()

        def job(connection: sqlite3.Connection) -> None:
            before = connection.execute("SELECT visits FROM history WHERE address = ?", [address]).fetchone()
            visits = before[0] + 1 if before else 1
            connection.execute(
                "REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?)",
                [
                    address,
                    title,
                    words_of(address, title),
                    visits,
                    now,
                    now + _DOUBLING_S * math.log2(visits),
                ],
            )

        self._database.run(job)

    def retitle(self, address: str, title: str) -> None:
        sql = "UPDATE history SET title = ?, words = ? WHERE address = ?"
        self._database.write(sql, title, words_of(address, title), address)

    def latest(self, typed: str, limit: int) -> Future[list[Place]]:
        return self._find(typed, "visited", limit)

    def likeliest(self, typed: str, limit: int) -> Future[list[Place]]:
        return self._find(typed, "rank", limit)

    def remove(self, address: str) -> None:
        self._database.write("DELETE FROM history WHERE address = ?", address)

    def clear(self, since: float) -> None:
        self._database.write("DELETE FROM history WHERE visited >= ?", since)

    def trim(self) -> None:
        last_kept = "SELECT visited FROM history ORDER BY visited DESC LIMIT 1 OFFSET ?"
        self._database.write(f"DELETE FROM history WHERE visited < ({last_kept})", LIMITS.history_pages - 1)

    def _find(self, typed: str, order: str, limit: int) -> Future[list[Place]]:
        condition, terms = matching(typed)
        sql = f"SELECT address, title, visited FROM history WHERE {condition} ORDER BY {order} DESC LIMIT ?"
        return self._database.read(Place, sql, *terms, limit)
