import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database

from helper.store.schema import migrations


def index(connection, key, column):
    connection.execute(f"INSERT INTO words (rowid, {column}) VALUES (?, 'walrus')", [key])


@pytest.mark.parametrize(("in_use", "first_column"), [(False, "body"), (True, "subject")])
def test_an_index_in_use_is_kept_and_either_order_ranks_alike(in_use, first_column):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        database = Database(connection, execute_plugins=False)
        migrations.apply(database, stop_before="003_body_first")
        if in_use:
            connection.execute("INSERT INTO mails VALUES (1, 1, 1, 1, 0, 0, 0, '', '', '', 0, 0, 0)")
            index(connection, 1, "body")
        migrations.apply(database)
        if not in_use:
            index(connection, 1, "body")
        for key, column in enumerate(("attached", "subject", "recipients", "sender"), 2):
            index(connection, key, column)
        ranked = connection.execute("SELECT rowid FROM words('walrus') ORDER BY rank").fetchall()
        assert (database["words"].columns[0].name, ranked) == (first_column, [(3,), (5,), (4,), (1,), (2,)])
