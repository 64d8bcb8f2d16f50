"""Recording an account's folders."""

import sqlite3
from collections.abc import Iterable, Sequence

from helper.accounts.account import Account
from helper.api.flags import Role
from helper.store import places
from helper.store.binding import EACH, each
from helper.store.reader import Reader
from helper.store.records import FolderKind, FolderSpec
from helper.store.showing import show
from helper.store.writer import Writer


def folder_number(account: Account, parts: Sequence[str]) -> int:
    """From the path alone, so that a rebuilt copy gives the same folder ids."""
    return account.hash("\0".join(parts).encode()) >> 20


def spec_of(reader: Reader, folder: int) -> FolderSpec:
    """Also from a copy that has yet to be migrated."""
    cursor = reader.connection.cursor()
    cursor.row_factory = sqlite3.Row
    row = dict(cursor.execute("SELECT * FROM folders WHERE id = ?", [folder]).fetchone())
    role = Role(row["role"]) if row["role"] else None
    return FolderSpec(reader.folder_parts(folder), row["server_name"], role, FolderKind(row.get("kind", 0)))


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
            int(spec.kind),
        )
        for parts, spec in by_parts.items()
    ]
    before = {
        f.id: (f.id, f.server_name, f.path, f.name, f.parent, f.role, f.junk, f.kind)
        for f in writer.reader.folders()
    }
    if changed := [row for row in rows if before.get(row[0]) != row and not (only_new and row[0] in before)]:
        with writer.transaction() as connection:
            connection.executemany(
                """INSERT INTO folders (id, server_name, path, name, parent, role, junk, kind)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET server_name = excluded.server_name, role = excluded.role,
                    junk = excluded.junk, kind = excluded.kind""",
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
        places.remove_all(writer, folder)
        connection.execute("DELETE FROM folders WHERE id = ?", [folder])
