"""Each archive here is a profile as a released format wrote it. They never change, and must always open."""

import tarfile
from pathlib import Path

import pytest

from helper.api import reads, setup
from maho.agents.activity import Activity
from maho.agents.tokens import Tokens
from maho.profile.settings import READ_ALLOWED, Settings
from tests.support.desk import Desk
from tests.support.maho import wait_for


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda file: file.name
)
def test_a_stored_profile_opens_whole(maho, archive):
    profile = maho.profile
    with tarfile.open(archive) as files:
        files.extractall(profile.directory.parent, filter="data")

    assert Settings(profile.settings_file)[READ_ALLOWED]
    assert [token.name for token in Tokens(profile.tokens_file).all()] == ["Reports"]
    assert [entry.tool for entry in Activity(profile.activity_file).latest(5)] == ["mail_move"]
    # It has no password, so no server is tried.
    with Desk(profile.directory) as desk:
        _, account = desk.ask(setup.DescribeAccounts()).accounts
        assert (account.signature, account.unsent) == ("Robin", 2)
        assert desk.subjects("in:archive") == ["Synced"]
        assert desk.ask(reads.GetEmail("axjnmf4df4f096fd23b2")).body.startswith("Only here.")
        assert desk.one("cafe").id == "aiysm35f653a378dfd81"
        assert wait_for(lambda: desk.subjects("marmalade")) == ["Imported"]
