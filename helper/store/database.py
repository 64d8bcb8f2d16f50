"""Opening and migrating a database."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

from sqlite_utils import Database, Migrations

from helper.store.faults import Damaged, Fault, diagnose, lacks_room

PAGE_BYTES: Final = 16_384  # Mail packs better than in the default 4 KiB.
STEPS_BETWEEN_CANCEL_CHECKS: Final = 200_000

_thread: Final = threading.local()


class Connection(sqlite3.Connection):
    """SQLite's errors name no file, and one call may read those of several accounts."""

    # It doesn't see later changes, so it must not be kept, and may take one for damage.
    frozen = False

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        _thread.last_used = id(self)
        return super().execute(sql, parameters)

    def is_to_blame(self) -> bool:
        return not self.frozen and getattr(_thread, "last_used", None) == id(self)


def connect(file: Path, *, durable: bool) -> Connection:
    """Transactions are explicit. The file must exist: a removed account is never made again by accident."""
    connection = _open(file, "mode=rw")
    try:
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        # On macOS, fsync alone stops at the disk's cache.
        connection.execute(f"PRAGMA fullfsync = {int(durable)}")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute("PRAGMA secure_delete = ON")
    except BaseException:
        connection.close()
        raise
    return connection


def connect_to_read(file: Path) -> Connection:
    """Works on a full disk too, where SQLite can't make the files that it shares with writers."""
    try:
        connection = connect(file, durable=False)
    except sqlite3.Error as error:
        if not lacks_room(error) or has_log(file):
            raise
        connection = _open(file, "immutable=1")
        connection.frozen = True
    connection.execute("PRAGMA query_only = ON")
    return connection


def create(file: Path, migrations: Migrations) -> None:
    with closing(Database(file, execute_plugins=False)) as database:
        database.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        database.execute("PRAGMA secure_delete = ON")
        database.enable_wal()
        migrations.apply(database)


def migrate(file: Path, migrations: Migrations) -> None:
    """Brings a database up to date. One that is so already, or is newer, isn't written to."""
    try:
        applied = _applied(file, migrations) if file.exists() else set()
        known = {migration.name for migration in migrations._migrations}
        if not applied:
            raise Damaged(file.name)
        if applied - known:
            raise Fault(f"The file {file.name} was written by a newer Maho. Upgrade Maho to open it.")
        if known - applied:
            create(file, migrations)
    except Fault:
        raise
    except Exception as error:  # Whatever it is, it must stop no other account.
        raise diagnose(error, file.name) or Fault(
            f"The file {file.name} can't be opened: {error}. Check the disk."
        ) from error


def is_sound(file: Path, cancelled: Callable[[], bool]) -> bool:
    """Reads the whole file."""
    with closing(connect(file, durable=False)) as connection:
        connection.set_progress_handler(cancelled, STEPS_BETWEEN_CANCEL_CHECKS)
        return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]


def files_of(file: Path) -> list[Path]:
    """The database, its write-ahead log and that log's index.

    Remove them in this order: left without its log, a database passes for whole as it was some commits ago.
    """
    return [file.with_name(file.name + ending) for ending in ("", "-wal", "-shm")]


def size_of(file: Path) -> int:
    with suppress(FileNotFoundError):
        return file.stat().st_size
    return 0


def _applied(file: Path, migrations: Migrations) -> set[str]:
    # Even a read-only connection makes a log where there is none.
    with closing(_open(file, "mode=ro" if has_log(file) else "immutable=1")) as connection:
        return {row.name for row in migrations.applied(Database(connection, execute_plugins=False))}


def has_log(file: Path) -> bool:
    return size_of(files_of(file)[1]) > 0


def _open(file: Path, options: str) -> Connection:
    uri = f"{file.absolute().as_uri()}?{options}"
    return sqlite3.connect(
        uri, uri=True, isolation_level=None, check_same_thread=False, timeout=30, factory=Connection
    )


def run_script(database: Database, script: str) -> None:
    """Statements part at blank lines. `executescript` would commit the migration's transaction."""
    for statement in script.split("\n\n"):
        database.execute(statement)
