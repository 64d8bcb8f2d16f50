import sqlite3
from contextlib import closing

import pytest

from maho.agents.activity import Activity
from maho.errors import MahoError


def test_a_record_from_a_newer_release_is_left_as_it_is(tmp_path):
    activity = Activity(file := tmp_path / "activity.db")
    assert activity.latest(1) == []
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 999")
    before = file.read_bytes()
    activity.record(activity.begin("Agent", "mail_send"))
    with pytest.raises(MahoError, match="newer Maho"):
        activity.latest(1)
    assert file.read_bytes() == before
