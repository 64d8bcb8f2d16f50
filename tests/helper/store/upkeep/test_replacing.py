from contextlib import closing

import pytest

from helper.store import work
from helper.store.database import connect, create
from helper.store.faults import NoRoom
from helper.store.upkeep import replacing
from tests.support.disk import files_capped_at, run_sql


@pytest.fixture
def file(tmp_path):
    create(tmp_path / "work.db", work.migrations)
    run_sql(tmp_path / "work.db", "INSERT INTO drafts (mail, owner) VALUES (1, 'kept')")
    return tmp_path / "work.db"


def test_a_replacement_that_the_disk_had_no_room_to_finish_replaces_nothing(file):
    connection = connect(replacing.begin_replacement(file, work.migrations), durable=False)
    connection.execute("INSERT INTO drafts (mail, owner, recipe) VALUES (2, '', zeroblob(500000))")
    with files_capped_at(200_000):
        connection.close()
    with pytest.raises(NoRoom):
        replacing.put_in_place(file)
    assert run_sql(file, "SELECT owner FROM drafts") == [("kept",)]


def test_a_replacement_never_gets_the_log_of_the_file_before(file):
    replacing.begin_replacement(file, work.migrations)
    with closing(connect(file, durable=False)) as connection:
        connection.execute("UPDATE drafts SET owner = 'logged'")
        log = file.with_name("work.db-wal").read_bytes()
    # As a kill after the first rename leaves it.
    file.rename(file.with_name("aside.db"))
    file.with_name("work.db-wal").write_bytes(log)
    replacing.finish_replacement(file)
    assert run_sql(file, "SELECT owner FROM drafts") == []
