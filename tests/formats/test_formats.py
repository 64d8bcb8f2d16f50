"""Each archive here is a profile as a released format wrote it. They never change, and must always open."""

from contextlib import closing
from pathlib import Path

import pytest

from helper.api import reads, setup
from maho.agents.activity import Activity
from maho.agents.tokens import Tokens
from maho.browsing.records import Records, SavedTab
from maho.profile.settings import READ_ALLOWED, Settings
from tests.support.desk import Desk
from tests.support.disk import unpack
from tests.support.maho import wait_for

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.fixture
def profile(maho, archive):
    unpack(archive, maho.profile.directory.parent)
    return maho.profile


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda file: file.name)
def test_a_stored_profile_opens_whole(profile):
    assert Settings(profile.settings_file)[READ_ALLOWED]
    assert [token.name for token in Tokens(profile.tokens_file).all()] == ["Reports"]
    assert [entry.tool for entry in Activity(profile.activity_file).latest(5)] == ["mail_move"]
    # It has no password, so no server is tried.
    with Desk(profile.directory) as desk:
        _, account, *_ = desk.ask(setup.DescribeAccounts()).accounts
        assert (account.signature, account.unsent) == ("Robin", 2)
        assert desk.subjects("in:archive") == ["Synced"]
        assert desk.ask(reads.GetEmail("axjnmf4df4f096fd23b2")).body.startswith("Only here.")
        assert desk.one("cafe").id == "aiysm35f653a378dfd81"
        assert wait_for(lambda: desk.subjects("marmalade")) == ["Imported"]


@pytest.mark.parametrize("archive", ARCHIVES[1:], ids=lambda file: file.name)
def test_so_do_the_browsers_records_and_packed_mail_from_format_2_on(profile):
    with closing(Records(profile.browsing_file)) as records:
        assert [place.title for place in records.history.latest("", 9).result()] == ["A"]
        assert "https://b.test/" in records.bookmarks
        assert records.zooms.of("a.test") == 150
        assert records.permissions.answers == {("https://a.test", "Geolocation"): False}
        assert records.saved_tabs() == [SavedTab("https://a.test/", "A")]
    with Desk(profile.directory) as desk:
        assert desk.one("narwhal").id == "alb5m2cb9ae656f7f18e"
        assert desk.ask(reads.GetEmail("alb5m2cb9ae656f7f18e", headers="raw")).raw_headers.startswith(
            "Subject: Packed"
        )
        assert "<b>Quince</b>" in desk.ask(reads.GetEmail(desk.one("quince").id, format="html")).body


@pytest.mark.parametrize("archive", ARCHIVES[1:], ids=lambda file: file.name)
def test_a_stored_spare_gives_its_mail_back(profile):
    for account_id in ("aiys", "alb5"):
        (profile.directory / "mail" / account_id / "copy.db").unlink()
    with Desk(profile.directory) as desk:
        for copy in desk.mailroom.copies.values():
            desk.mailroom.mend(copy)
        assert desk.one("cafe").id == "aiysm35f653a378dfd81"
        assert desk.one("narwhal").id == "alb5m2cb9ae656f7f18e"
        assert desk.subjects("quince in:filed") == ["Apart"]
