import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.limits import LIMITS
from maho.browsing import history
from maho.browsing.places import matching, words_of
from maho.browsing.records import Records, SavedTab
from maho.browsing.schema import MIGRATIONS


@pytest.fixture
def file(tmp_path):
    return tmp_path / "browsing.db"


@pytest.fixture
def records(file):
    with closing(Records(file)) as records:
        yield records


def titles(found):
    return [place.title for place in found.result()]


def test_everything_lasts_in_a_private_file(file):
    tabs = [SavedTab("https://b.test/", "B", b"png", b"trail", True), SavedTab("https://a.test/", "A")]
    with closing(Records(file)) as records:
        records.history.visit("https://a.test/", "A")
        records.bookmarks.add("https://b.test/", "B")
        records.zooms.set("a.test", 150)
        records.permissions.remember("https://a.test", "Geolocation", False)
        records.save_tabs(tabs)
    assert file.stat().st_mode & 0o777 == 0o600
    with closing(Records(file)) as records:
        assert titles(records.history.latest("", 9)) == ["A"]
        assert "https://b.test/" in records.bookmarks
        assert (records.zooms.of("a.test"), records.zooms.of("b.test")) == (150, 100)
        assert records.permissions.answers == {("https://a.test", "Geolocation"): False}
        assert records.saved_tabs() == tabs


def test_a_file_of_the_first_format_opens_whole(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(
            f"{MIGRATIONS[0]} INSERT INTO zooms VALUES ('a.test', 150); PRAGMA user_version = 1;"
        )

    with closing(Records(file)) as records:
        assert (records.zooms.of("a.test"), records.window_shape()) == (150, b"")
        assert not records.database.problem


def test_completion_prefers_frequent_pages_and_the_list_recent_ones(records):
    for name in ("often", "often", "once"):
        records.history.visit(f"https://{name}.test/", name)
    assert titles(records.history.likeliest("test", 9)) == ["often", "once"]
    assert titles(records.history.latest("test", 9)) == ["once", "often"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [("STRASSE a.te", True), ("https://a.test/é", True), ("100%", True), ("_", False), ("a.test x9", False)],
)
def test_every_typed_word_must_occur(records, typed, found):
    records.history.visit("https://a.test/%C3%A9", "")
    records.history.retitle("https://a.test/%C3%A9", "Straße 100%")
    assert bool(records.history.latest(typed, 9).result()) is found


@given(st.text(max_size=50))
def test_a_page_is_found_by_its_title(title):
    condition, terms = matching(title)
    with closing(sqlite3.connect(":memory:")) as connection:
        sql = f"SELECT 1 FROM (SELECT ? AS words) WHERE {condition}"
        assert connection.execute(sql, [words_of("https://a.test/", title), *terms]).fetchall()


def test_deleted_history_is_gone_from_the_disk(records, file):
    for name in ("kept", "removed", "cleared"):
        records.history.visit(f"https://{name}.test/", name)
        records.history.latest("", 1).result()
    records.history.remove("https://removed.test/")
    records.history.clear(since=records.history.latest("cleared", 1).result()[0].at)
    assert titles(records.history.latest("", 9)) == ["kept"]
    stored = b"".join(path.read_bytes() for path in file.parent.glob("browsing.db*"))
    assert [word for word in (b"kept", b"removed", b"cleared") if word in stored] == [b"kept"]


def test_history_is_bounded(records, monkeypatch):
    monkeypatch.setattr(history, "LIMITS", LIMITS._replace(history_pages=2))
    for name in ("a", "b", "c", "long" * 600):
        records.history.visit(f"https://x.test/{name}", name)
    records.history.trim()
    assert titles(records.history.latest("", 9)) == ["c", "b"]


def ruin_header(file):
    file.write_bytes(b"not a database" * 100)


def ruin_history(file):
    content = file.read_bytes()
    file.write_bytes(content[:4096] + b"\xff" * 4096 + content[8192:])


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("spoil", "cause"), [(ruin_header, "not a database"), (ruin_history, "malformed"), (make_newer, "newer")]
)
def test_an_unusable_file_is_reported_and_left_alone(file, spoil, cause):
    Records(file).close()
    spoil(file)
    before = file.read_bytes()
    with closing(Records(file)) as records:
        records.history.visit("https://a.test/", "A")
        assert titles(records.history.latest("", 9)) == ["A"]
        assert cause in records.database.problem
    assert file.read_bytes() == before
