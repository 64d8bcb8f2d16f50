"""The list of accounts. It can't be downloaded again, so it is durable."""

import secrets
import string
from contextlib import closing
from pathlib import Path
from typing import Any, Final

import msgspec
from sqlite_utils import Database, Migrations

from helper.accounts.account import Account
from helper.store.database import connect, migrate

_migrations: Final = Migrations("accounts")


@_migrations(name="001_accounts")
def _accounts(database: Database) -> None:
    # A removed account keeps its row, with no record, so that its id is never used again.
    database.execute("CREATE TABLE accounts (id TEXT PRIMARY KEY, record TEXT) STRICT")


class Registry:
    def __init__(self, mail_directory: Path) -> None:
        self._file = mail_directory / "accounts.db"
        migrate(self._file, _migrations)

    def accounts(self) -> list[Account]:
        rows = self._run("SELECT record FROM accounts WHERE record IS NOT NULL ORDER BY rowid")
        return [msgspec.json.decode(record, type=Account) for (record,) in rows]

    def reserve_id(self) -> str:
        while True:
            # A letter first, so that no client takes an id for a number.
            account_id = "a" + "".join(
                secrets.choice(string.ascii_lowercase + string.digits) for _ in range(3)
            )
            if self._run("INSERT OR IGNORE INTO accounts (id) VALUES (?) RETURNING id", account_id):
                return account_id

    def save(self, account: Account) -> None:
        self._run(
            "UPDATE accounts SET record = ? WHERE id = ?", msgspec.json.encode(account).decode(), account.id
        )

    def remove(self, account_id: str) -> None:
        self._run("UPDATE accounts SET record = NULL WHERE id = ?", account_id)

    def removed_ids(self) -> list[str]:
        return [account_id for (account_id,) in self._run("SELECT id FROM accounts WHERE record IS NULL")]

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        with closing(connect(self._file, durable=True)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            return connection.execute(sql, parameters).fetchall()
