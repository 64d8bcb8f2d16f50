"""What no parser could make again of imported mail, and reading it from the copy or from the spare."""

import sqlite3
from collections.abc import Iterable
from typing import Final, NamedTuple

import msgspec

from helper.store.binding import EACH, each
from helper.store.folders import spec_of
from helper.store.reader import Reader
from helper.store.records import FolderSpec
from helper.store.upkeep.salvage import readable

_HOMES_IN_COPY: Final = """(
    SELECT json_group_array(json_array(folder, flags, keywords)) FROM places WHERE places.key = mails.key
)"""


class Outline(msgspec.Struct):
    """Of the copy, as a whole."""

    messages: int
    caught_up: bool
    # How many times its mail has been changed, which shows a file that has gone back in time.
    changes: int


class Original(NamedTuple):
    id: int
    thread: int
    received: int
    # JSON: a folder, flags and keywords for each place.
    homes: str
    # Its number in the file that it was read from.
    content: int


class Originals:
    """As the spare holds them."""

    _homes = "homes"

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.source = Reader(connection).source  # Both files have a table `contents`.

    def outline(self) -> Outline | None:
        (packed,) = self.connection.execute("SELECT outline FROM state").fetchone()
        return msgspec.msgpack.decode(packed, type=Outline) if packed else None

    def folder(self, folder: int) -> FolderSpec:
        (packed,) = self.connection.execute("SELECT spec FROM folders WHERE id = ?", [folder]).fetchone()
        return msgspec.msgpack.decode(packed, type=FolderSpec)

    def count(self) -> int:
        return int(self.connection.execute("SELECT count(*) FROM mails").fetchone()[0])

    def ids(self) -> set[int]:
        return {mail for (mail,) in self.connection.execute("SELECT id FROM mails")}

    def with_ids(self, ids: Iterable[int]) -> list[Original]:
        """In the order in which they were stored."""
        return self._select(f"id IN {EACH} ORDER BY content", each(ids))

    def at(self, rowid: int) -> Original:
        return self._select("rowid = ?", rowid)[0]

    def frames(self, content: int) -> tuple[bytes, bytes]:
        """The columns `parsed` and `raw`. The one that doesn't hold the source is empty."""
        sql = "SELECT iif(length(raw), x'', parsed), raw FROM contents WHERE number = ?"
        parsed, raw = self.connection.execute(sql, [content]).fetchone()
        return parsed, raw

    def is_sound(self) -> bool:
        """Reads every mail. Each source has a checksum."""
        return (
            readable(lambda: sum(len(self.source(mail.content)) for mail in self._select("true"))) is not None
        )

    def _select(self, where: str, *parameters: object) -> list[Original]:
        sql = f"SELECT id, thread, received, {self._homes}, content FROM mails WHERE {where}"
        return [Original(*row) for row in self.connection.execute(sql, parameters)]


class OriginalsInCopy(Originals):
    _homes = _HOMES_IN_COPY

    def outline(self) -> Outline:
        sql = "SELECT messages, caught_up, user_version FROM state, pragma_user_version"
        messages, caught_up, changes = self.connection.execute(sql).fetchone()
        return Outline(int(messages), bool(caught_up), changes)

    def folder(self, folder: int) -> FolderSpec:
        return spec_of(Reader(self.connection), folder)


def count_changes(copy: sqlite3.Connection, more: int = 1) -> None:
    """Within the transaction that makes them."""
    (changes,) = copy.execute("PRAGMA user_version").fetchone()
    copy.execute(f"PRAGMA user_version = {changes + more}")
