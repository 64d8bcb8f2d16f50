"""Recording what a server says: its folders, and what is in each."""

from collections.abc import Collection, Iterable, Sequence

from helper.accounts.account import Account
from helper.api.flags import Role
from helper.store.database import EACH, each
from helper.store.records import FolderSpec, Listed, Place
from helper.store.showing import show
from helper.store.writer import Writer


def folder_number(account: Account, parts: Sequence[str]) -> int:
    """From the path alone, so that a rebuilt copy gives the same folder ids."""
    return account.hash("\0".join(parts).encode()) >> 20


def save_folders(writer: Writer, specs: Iterable[FolderSpec], *, only_new: bool = False) -> set[int]:
    """Adds or updates these folders and their ancestors, and returns them all."""
    by_parts = {spec.parts: spec for spec in specs}
    for parts in list(by_parts):
        for depth in range(1, len(parts)):
            by_parts.setdefault(parts[:depth], FolderSpec(parts[:depth], None, None))
    junk_roots = [spec.parts for spec in by_parts.values() if spec.role in (Role.SPAM, Role.TRASH)]
    rows = [
        (
            folder_number(writer.account, parts),
            spec.server_name,
            "/".join(parts),
            parts[-1],
            folder_number(writer.account, parts[:-1]) if parts[:-1] else None,
            spec.role,
            any(parts[: len(root)] == root for root in junk_roots),
        )
        for parts, spec in by_parts.items()
    ]
    before = {
        f.id: (f.id, f.server_name, f.path, f.name, f.parent, f.role, f.junk) for f in writer.reader.folders()
    }
    if changed := [row for row in rows if before.get(row[0]) != row and not (only_new and row[0] in before)]:
        with writer.transaction() as connection:
            connection.executemany(
                """INSERT INTO folders (id, server_name, path, name, parent, role, junk)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET server_name = excluded.server_name, role = excluded.role,
                    junk = excluded.junk""",
                changed,
            )
            affected = each(row[0] for row in changed)
            show(
                writer,
                writer.reader.column(f"SELECT key FROM shown WHERE folder IN {EACH}", [affected]),
            )
    return {row[0] for row in rows}


def remove_folder(writer: Writer, folder: int) -> None:
    with writer.transaction() as connection:
        _remove_places(writer, "folder = ?", [folder])
        connection.execute("DELETE FROM folders WHERE id = ?", [folder])


def note_listing(writer: Writer, folder: int, uidvalidity: int, listing: Sequence[Listed]) -> None:
    """Adds places that are new, and updates the flags of the rest."""
    stored = {
        uid: rest
        for uid, *rest in writer.reader.connection.execute(
            f"SELECT uid, flags, keywords FROM places WHERE folder = ? AND uidvalidity = ? AND uid IN {EACH}",
            (folder, uidvalidity, each(mail.uid for mail in listing)),
        )
    }
    changed = [mail for mail in listing if stored.get(mail.uid) != [mail.flags, mail.keywords]]
    if not changed:
        return
    with writer.transaction() as connection:
        connection.executemany(
            """INSERT INTO places (folder, uidvalidity, uid, flags, keywords, size) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET flags = excluded.flags, keywords = excluded.keywords""",
            [(folder, uidvalidity, mail.uid, mail.flags, mail.keywords, mail.size) for mail in changed],
        )
        keys = writer.reader.column(
            f"SELECT key FROM places WHERE folder = ? AND uidvalidity = ? AND uid IN {EACH} AND +key NOTNULL",
            (folder, uidvalidity, each(mail.uid for mail in changed if mail.uid in stored)),
        )
        show(writer, keys)


def replace(writer: Writer, old: Sequence[Place], new: Sequence[tuple[Place, int, Listed]]) -> None:
    """Within a transaction. For places that Maho itself has changed, whose mail needs no download."""
    connection = writer.reader.connection
    keys = {key for _, key, _ in new}
    # Deleted first, even where a listing has just added it, so that the triggers count right.
    for place in (*old, *(place for place, _, _ in new)):
        sql = "DELETE FROM places WHERE folder = ? AND uidvalidity = ? AND uid = ? RETURNING key"
        keys.update(filter(None, writer.reader.column(sql, (place.folder, place.uidvalidity, place.uid))))
    connection.executemany(
        "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(p.folder, p.uidvalidity, p.uid, mail.flags, mail.keywords, mail.size, key) for p, key, mail in new],
    )
    show(writer, keys)


def keep_only(writer: Writer, folder: int, uidvalidity: int, uids: Collection[int]) -> bool:
    """After a whole listing. Returns whether any place was gone."""
    stored = writer.reader.column(
        "SELECT uid FROM places WHERE folder = ? AND uidvalidity = ?", (folder, uidvalidity)
    )
    if gone := [uid for uid in stored if uid not in uids]:
        with writer.transaction():
            _remove_places(
                writer, f"folder = ? AND uidvalidity = ? AND uid IN {EACH}", (folder, uidvalidity, each(gone))
            )
    return bool(gone)


def drop_outdated(writer: Writer, folder: int, uidvalidity: int) -> None:
    """Places from before a change of UIDVALIDITY keep their mail on show until the new ones are filled."""
    outdated = "folder = ?1 AND (uidvalidity < ?2 OR uidvalidity > ?2)"
    if writer.reader.column(f"SELECT 1 FROM places WHERE {outdated} LIMIT 1", (folder, uidvalidity)):
        with writer.transaction():
            _remove_places(writer, outdated, (folder, uidvalidity))


def _remove_places(writer: Writer, where: str, parameters: Sequence[object]) -> None:
    keys = writer.reader.column(f"DELETE FROM places WHERE {where} RETURNING key", parameters)
    show(writer, {key for key in keys if key is not None})
