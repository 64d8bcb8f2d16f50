"""The list of accounts. It can't be downloaded again, so it is durable."""

import secrets
import sqlite3
import string
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from sqlite_utils import Database, Migrations

from helper.accounts.account import Account
from helper.api.files import write_whole
from helper.store.database import connect, connect_to_read, migrate, size_of
from helper.store.faults import Damaged, Fault, diagnose
from helper.store.upkeep import replacing, salvage

T = TypeVar("T")
# Each id's record, in the order in which they were added.
_Rows = dict[str, str | None]

_migrations: Final = Migrations("accounts")
_decode: Final = msgspec.json.Decoder(Account).decode


@_migrations(name="001_accounts")
def _accounts(database: Database) -> None:
    # A removed account keeps its row, with no record, so that its id is never used again.
    database.execute("CREATE TABLE accounts (id TEXT PRIMARY KEY, record TEXT) STRICT")


class Registry:
    """A spare of every row is kept in a second file: without an account's record, its mail has no ids."""

    def __init__(self, mail_directory: Path) -> None:
        self._file = mail_directory / "accounts.db"
        self._spare = mail_directory / "accounts.spare.json"
        self._lock = threading.Lock()
        replacing.finish_replacement(self._file)
        try:
            migrate(self._file, _migrations)
        except Damaged:
            self._restore()
        self._rows = self._mending(self._read)
        self._save_spare()

    def accounts(self) -> list[Account]:
        return [_decode(record) for record in self._rows.values() if record]

    def removed_ids(self) -> list[str]:
        return [account_id for account_id, record in self._rows.items() if record is None]

    def reserve_id(self) -> str:
        with self._lock:
            while True:
                # As `helper.api.ids.ACCOUNT_ID` reads it.
                account_id = "a" + "".join(
                    secrets.choice(string.ascii_lowercase + string.digits) for _ in range(3)
                )
                if account_id not in self._rows and not (self._file.parent / account_id).exists():
                    self._put(account_id, None)
                    return account_id

    def save(self, account: Account) -> None:
        with self._lock:
            self._put(account.id, msgspec.json.encode(account).decode())

    def remove(self, account_id: str) -> None:
        with self._lock:
            self._put(account_id, None)

    def _put(self, account_id: str, record: str | None) -> None:
        self._mending(lambda: _write(self._file, {account_id: record}))
        self._rows = self._rows | {account_id: record}
        self._save_spare()

    def _read(self) -> _Rows:
        with closing(connect_to_read(self._file)) as connection:
            rows = dict(connection.execute("SELECT id, record FROM accounts ORDER BY rowid"))
        for record in filter(None, rows.values()):
            _decode(record)
        return rows

    def _mending(self, use: Callable[[], T]) -> T:
        try:
            return use()
        except Exception as error:
            fault = diagnose(error, self._file.name)
            if not isinstance(fault, Damaged):
                raise fault or error from None
        self._restore()
        return use()

    def _save_spare(self) -> None:
        content = msgspec.json.encode(self._rows)
        try:
            if not self._spare.exists() or self._spare.read_bytes() != content:
                write_whole(self._spare, content)
        except OSError:
            # The next start writes it. An old one may call an account removed, which deletes its mail.
            with suppress(OSError):
                self._spare.unlink()

    def _restore(self) -> None:
        """With neither file there, this makes the first."""
        rows = salvage.readable(lambda: msgspec.json.decode(self._spare.read_bytes(), type=_Rows))
        replacement = replacing.begin_replacement(self._file, _migrations)
        _write(replacement, self._salvaged() if rows is None else rows)
        replacing.put_in_place(self._file)

    def _salvaged(self) -> _Rows:
        had_content = size_of(self._file) > 0
        with salvage.wreck(self._file) as connection:
            rows = {
                row["id"]: row["record"]
                for row in filter(None, salvage.rows(connection, "accounts"))
                if row["record"] is None or salvage.readable(partial(_decode, row["record"])) is not None
            }
        if had_content and not rows:
            raise Fault(
                f"{self._file} and its spare are damaged. Restore one from a backup, or move both away"
                " and add the accounts again."
            )
        return rows


def _write(file: Path, rows: _Rows) -> None:
    with closing(connect(file, durable=True)) as connection:
        connection.executemany(
            "INSERT INTO accounts VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record",
            rows.items(),
        )
        if None in rows.values():
            with suppress(sqlite3.OperationalError):  # It takes room, which a removal may be meant to make.
                connection.execute("VACUUM")
