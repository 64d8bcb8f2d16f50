import sqlite3
from contextlib import closing

import pytest

from helper.api.errors import MailError
from helper.store.database import migrate
from helper.store.schema import migrations


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    file = tmp_path / "copy.db"
    migrate(file, migrations)
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('copy', '999_later')"
        )
    before = file.read_bytes()
    with pytest.raises(MailError, match="newer Maho"):
        migrate(file, migrations)
    assert file.read_bytes() == before
