"""Opening and migrating a database."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Final

import msgspec
from sqlite_utils import Database, Migrations

from helper.api.errors import MailError

# Binds a whole list to one parameter: f"WHERE key IN {EACH}", [each(keys)].
EACH: Final = "(SELECT value FROM json_each(?))"


class Damaged(MailError):
    pass


def each(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


def connect(file: Path, *, durable: bool) -> sqlite3.Connection:
    """Transactions are explicit. The file must exist: a removed account is never made again by accident."""
    uri = f"{file.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, timeout=30)
    connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    connection.execute(
        f"PRAGMA fullfsync = {int(durable)}"
    )  # On macOS, fsync alone stops at the disk's cache.
    connection.execute("PRAGMA journal_size_limit = 16000000")
    return connection


def migrate(file: Path, migrations: Migrations) -> None:
    """Creates the database, or brings it up to date."""
    database = Database(file, execute_plugins=False)
    try:
        if len(migrations.applied(database)) + len(migrations.pending(database)) > len(
            migrations._migrations
        ):
            raise MailError(f"{file} was written by a newer Maho. Upgrade Maho to open it.")
        database.execute("PRAGMA page_size = 16384")  # Mail packs better than in the default 4 KiB.
        database.enable_wal()
        migrations.apply(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise Damaged(
                f"{file} is damaged. Restore it from a backup, or move it away to start afresh."
            ) from None
        raise MailError(f"Can't open {file}: {error}. Check the disk.") from None
    finally:
        database.close()


def run_script(database: Database, script: str) -> None:
    """Statements part at blank lines. `executescript` would commit the migration's transaction."""
    for statement in script.split("\n\n"):
        database.execute(statement)
