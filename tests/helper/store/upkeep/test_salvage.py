import os
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helper.store import work
from helper.store.database import connect, create
from helper.store.upkeep.salvage import rows

PAGE = 512


@settings(max_examples=25)
@given(st.sets(st.integers(1, 1 << 60), min_size=30, max_size=60), st.sets(st.integers(0, 29), max_size=4))
def test_only_the_rows_of_bad_pages_are_lost(keys, spoiled):
    # Each row fills a page.
    values = {key: os.urandom(300) for key in sorted(keys)}
    lost = {list(values)[position] for position in spoiled}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.execute(f"PRAGMA page_size = {PAGE}")
        connection.execute("CREATE TABLE things (key INTEGER PRIMARY KEY, value BLOB)")
        connection.executemany("INSERT INTO things VALUES (?, ?)", values.items())
        image = bytearray(connection.serialize())
        for key in lost:
            image[image.rindex(values[key]) // PAGE * PAGE] = 0xFF
        connection.deserialize(image)
        found = list(rows(connection, "things"))
    assert {row["key"]: row["value"] for row in found if row} == {k: values[k] for k in keys - lost}
    assert (None in found) == bool(lost)


def test_a_locked_file_is_not_read_as_one_that_has_lost_its_rows(tmp_path):
    create(file := tmp_path / "work.db", work.migrations)
    with closing(connect(file, durable=False)) as holder, closing(sqlite3.connect(file, timeout=0)) as other:
        holder.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            list(rows(other, "drafts"))
