import sqlite3
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from helper.store.binding import insert


@given(st.integers(0, 160))
def test_any_number_of_rows_is_inserted_in_order(count):
    rows = [(count - n, f"row {n}") for n in range(count)]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE t (a, b)")
        insert(connection, "t", rows)
        assert connection.execute("SELECT * FROM t ORDER BY rowid").fetchall() == rows
