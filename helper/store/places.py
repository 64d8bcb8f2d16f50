"""Recording what a server says is in each folder."""

from collections.abc import Collection, Sequence
from typing import Final

from helper.api.flags import Flag
from helper.store import listings
from helper.store.binding import EACH, each
from helper.store.records import Listed, Place
from helper.store.showing import show
from helper.store.writer import Writer

_DELETED: Final = Flag.DELETED.value


def note_listing(
    writer: Writer, folder: int, uidvalidity: int, listing: Sequence[Listed], *, exact_sizes: bool = False
) -> None:
    """Adds places that are new, and updates the rest."""
    among = f"folder = ? AND uidvalidity = ? AND uid IN {EACH}"
    rows = writer.reader.connection.execute(
        f"SELECT uid, flags, keywords, size, server_id FROM places WHERE {among}",
        (folder, uidvalidity, each(mail.uid for mail in listing)),
    )
    stored = {row[0]: Listed(*row) for row in rows}
    changed = [mail for mail in listing if stored.get(mail.uid) != mail]
    if not changed:
        return
    known = [mail for mail in changed if mail.uid in stored]
    with writer.transaction() as connection:
        # A server restored from a backup gives old UIDs to other mail.
        if reused := [m.uid for m in known if exact_sizes and stored[m.uid].size not in (0, m.size)]:
            _remove_places(writer, among, (folder, uidvalidity, each(reused)))
        # As one statement: before each, SQLite copies the pages that it will change.
        connection.execute(
            """INSERT INTO places (folder, uidvalidity, uid, flags, keywords, size, server_id, key)
            SELECT ?, ?, json_extract(value, '$[0]'), json_extract(value, '$[1]'),
                json_extract(value, '$[2]'), json_extract(value, '$[3]'), json_extract(value, '$[4]'),
                (SELECT key FROM server_ids WHERE id = json_extract(value, '$[4]'))
            FROM json_each(?) WHERE true
            ON CONFLICT DO UPDATE SET flags = excluded.flags, keywords = excluded.keywords,
                size = excluded.size, server_id = excluded.server_id""",
            (folder, uidvalidity, each((m.uid, m.flags, m.keywords, m.size, m.server_id) for m in changed)),
        )
        identified = [mail for mail in changed if mail.server_id]
        # To Gmail, flags belong to the mail, whichever folder shows it.
        connection.executemany(
            f"UPDATE places SET flags = flags & {_DELETED} | ?, keywords = ? WHERE server_id = ?",
            [(mail.flags & ~_DELETED, mail.keywords, mail.server_id) for mail in identified],
        )
        uids = each(mail.uid for mail in identified or known)
        sql = f"SELECT key FROM places WHERE {among} AND +key NOTNULL"
        show(writer, writer.reader.column(sql, (folder, uidvalidity, uids)))


def replace(writer: Writer, old: Sequence[Place], new: Sequence[tuple[Place, int, Listed]]) -> None:
    """Within a transaction. For places that Maho itself has changed, whose mail needs no download."""
    connection = writer.reader.connection
    keys = {key for _, key, _ in new}
    # Deleted first, even where a listing has just added it, so that the triggers count right.
    for place in (*old, *(place for place, _, _ in new)):
        sql = "DELETE FROM places WHERE folder = ? AND uidvalidity = ? AND uid = ? RETURNING key"
        keys.update(filter(None, writer.reader.column(sql, (place.folder, place.uidvalidity, place.uid))))
    connection.executemany(
        "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (p.folder, p.uidvalidity, p.uid, m.flags, m.keywords, m.size, key, m.server_id)
            for p, key, m in new
        ],
    )
    show(writer, keys)


def remove(writer: Writer, folder: int, uidvalidity: int, uids: Collection[int]) -> bool:
    """Returns whether there were any."""
    if uids:
        with writer.transaction():
            _remove_places(
                writer, f"folder = ? AND uidvalidity = ? AND uid IN {EACH}", (folder, uidvalidity, each(uids))
            )
    return bool(uids)


def remove_all(writer: Writer, folder: int) -> None:
    """Within a transaction."""
    _remove_places(writer, "folder = ?", [folder])


def drop_outdated(writer: Writer, folder: int) -> None:
    """Places from before a change of UIDVALIDITY keep their mail on show until the new ones are filled."""
    if not (listed := writer.reader.folder(folder)) or listed.uidvalidity is None:
        return
    if listings.has_outdated(writer.reader, folder, listed.uidvalidity):
        with writer.transaction():
            if not listings.missing(writer.reader, folder, listed.uidvalidity, limit=1):
                _remove_places(writer, listings.OUTDATED, (folder, listed.uidvalidity))


def _remove_places(writer: Writer, where: str, parameters: Sequence[object]) -> None:
    keys = writer.reader.column(f"DELETE FROM places WHERE {where} RETURNING key", parameters)
    show(writer, {key for key in keys if key is not None})
