"""Brings the browser's own databases up to date. Importing sqlite-utils would delay the first paint."""

import sqlite3
from collections.abc import Sequence


def migrate(connection: sqlite3.Connection, scripts: Sequence[str]) -> None:
    """The file's user_version says how many of them it has had. A released one never changes: add another."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(scripts):
        raise sqlite3.DatabaseError("it needs a newer Maho")
    for number, script in enumerate(scripts[version:], version + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;")
