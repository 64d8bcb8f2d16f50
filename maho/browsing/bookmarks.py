"""The pages that the person has starred."""

import time
from collections.abc import Callable
from concurrent.futures import Future

from maho.browsing.database import Database
from maho.browsing.places import Place, matching, words_of


class Bookmarks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._addresses = {address for (address,) in database.rows("SELECT address FROM bookmarks")}
        self.listeners: list[Callable[[], object]] = []

    def __contains__(self, address: str) -> bool:
        return address in self._addresses

    def add(self, address: str, title: str, at: float | None = None) -> None:
        self._addresses.add(address)
        sql = "REPLACE INTO bookmarks VALUES (?, ?, ?, ?)"
        self._database.write(sql, address, title, words_of(address, title), at or time.time())
        self._announce()

    def edit(self, bookmark: Place, address: str, title: str) -> None:
        # In this order, a crash between the two loses nothing.
        self.add(address, title, bookmark.at)
        if address != bookmark.address:
            self.remove(bookmark.address)

    def remove(self, address: str) -> None:
        self._addresses.discard(address)
        self._database.write("DELETE FROM bookmarks WHERE address = ?", address)
        self._announce()

    def latest(self, typed: str, limit: int) -> Future[list[Place]]:
        condition, terms = matching(typed)
        sql = f"SELECT address, title, added FROM bookmarks WHERE {condition} ORDER BY added DESC LIMIT ?"
        return self._database.read(Place, sql, *terms, limit)

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()
