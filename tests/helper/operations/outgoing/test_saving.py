from pathlib import Path

import pytest

from helper.api.frames import Audience
from helper.api.writes import Commit, SaveAttachment
from tests.support.mails import mail


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path / "Downloads")
    return tmp_path / "Downloads"


@pytest.fixture
def email_id(desk):
    desk.load({"INBOX": [mail(attachments=[("a.PDF", b"one"), ("b [1].txt", b"two"), ("a.PDF", b"six")])]})
    return desk.one("in:inbox").id


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"filename": "*.pdf"}, {"a.PDF": b"one", "a (2).PDF": b"six"}),
        ({"filename": "b [1].txt"}, {"b [1].txt": b"two"}),
        ({"attachment_id": "3"}, {"a.PDF": b"six"}),
    ],
)
def test_the_previewed_files_are_saved_on_commit(desk, email_id, downloads, choice, expected):
    prepared = desk.ask(SaveAttachment([email_id], **choice))
    assert [file.filename for file in prepared.preview.files] == list(expected)
    assert not downloads.exists()
    assert list(map(Path, desk.ask(Commit(prepared.plan)).paths)) == [downloads / name for name in expected]
    assert {path.name: path.read_bytes() for path in downloads.iterdir()} == expected


def test_refusals_name_the_cause(desk, email_id):
    assert "either" in desk.error(SaveAttachment([email_id]))
    assert "'*.doc'" in desk.error(SaveAttachment([email_id], filename="*.doc"))
    assert "read access" in desk.error(SaveAttachment([email_id], "1"), Audience(agent="a", may_read=False))
