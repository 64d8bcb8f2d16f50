"""What a server has said is in each folder. `places` records it."""

from collections.abc import Collection, Iterable
from typing import Final

import msgspec

from helper.store.binding import EACH, each
from helper.store.reader import Reader
from helper.store.records import ABOVE_EVERY_UID, Listed

# Places from before a change of UIDVALIDITY.
OUTDATED: Final = "folder = ?1 AND (uidvalidity < ?2 OR uidvalidity > ?2)"


def count(reader: Reader, folder: int, uidvalidity: int) -> int:
    sql = "SELECT count(*) FROM places WHERE folder = ? AND uidvalidity = ?"
    return reader.column(sql, (folder, uidvalidity))[0]


def uids_between(reader: Reader, folder: int, uidvalidity: int, first: int, last: int) -> list[int]:
    sql = "SELECT uid FROM places WHERE folder = ? AND uidvalidity = ? AND uid BETWEEN ? AND ?"
    return reader.column(sql, (folder, uidvalidity, first, last))


def uid_below_newest(reader: Reader, folder: int, uidvalidity: int, newest: int) -> int:
    """0 if the folder has no more than those."""
    sql = "SELECT uid FROM places WHERE folder = ? AND uidvalidity = ? ORDER BY uid DESC LIMIT 1 OFFSET ?"
    return sum(reader.column(sql, (folder, uidvalidity, newest)))


def uids_by_flags(reader: Reader, folder: int, uidvalidity: int) -> dict[tuple[int, str], list[int]]:
    """By flag bits and keywords."""
    rows = reader.connection.execute(
        """SELECT flags, keywords, json_group_array(uid) FROM places
        WHERE folder = ? AND uidvalidity = ? GROUP BY flags, keywords""",
        (folder, uidvalidity),
    )
    return {(flags, keywords): msgspec.json.decode(uids) for flags, keywords, uids in rows}


def shares_server_id(reader: Reader, keys: Collection[int], folder: int) -> bool:
    """Whether the server takes any of these mails for one that is in the folder."""
    sql = f"""SELECT 1 FROM places AS ours CROSS JOIN places AS theirs USING (server_id)
        WHERE ours.key IN {EACH} AND +theirs.folder = ?"""
    return bool(reader.column(sql, (each(keys), folder)))


def has_outdated(reader: Reader, folder: int, uidvalidity: int) -> bool:
    return bool(reader.column(f"SELECT 1 FROM places WHERE {OUTDATED} LIMIT 1", (folder, uidvalidity)))


def missing(
    reader: Reader, folder: int, uidvalidity: int, *, above: int = 0, below: int = ABOVE_EVERY_UID, limit: int
) -> list[Listed]:
    """Listed but not yet downloaded, newest first."""
    rows = reader.connection.execute(
        """SELECT uid, flags, keywords, size FROM places INDEXED BY places_by_key
        WHERE key IS NULL AND folder = ? AND uidvalidity = ? AND uid > ? AND uid < ?
        ORDER BY uid DESC LIMIT ?""",
        (folder, uidvalidity, above, below, limit),
    )
    return [Listed(*row) for row in rows]


def uids(reader: Reader, folder: int, uidvalidity: int) -> list[int]:
    """Newest first."""
    sql = "SELECT uid FROM places WHERE folder = ? AND uidvalidity = ? ORDER BY uid DESC"
    return reader.column(sql, (folder, uidvalidity))


def ids_at(reader: Reader, folder: int, uidvalidity: int, uids: Iterable[int]) -> list[int]:
    return reader.column(
        f"""SELECT id FROM places CROSS JOIN mails USING (key)
        WHERE places.folder = ? AND uidvalidity = ? AND uid IN {EACH}""",
        (folder, uidvalidity, each(uids)),
    )
