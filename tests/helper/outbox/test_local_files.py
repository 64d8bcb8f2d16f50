import os

import pytest

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.outbox.local_files import read_files


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)
    for name in ("notes.txt", ".env", ".ssh/key", "profiles/other/work.db", "data/maho/profiles/a/copy.db"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "to-notes").symlink_to("notes.txt")
    (tmp_path / "to-key").symlink_to(".ssh/key")
    (tmp_path / "to-profile").symlink_to("profiles/other")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "same-as-work").hardlink_to(tmp_path / "profiles/other/work.db")
    (tmp_path / "same-as-notes").hardlink_to(tmp_path / "notes.txt")
    os.mkfifo(tmp_path / "pipe")
    return tmp_path


def read(root, *names):
    return read_files([str(root / name) for name in names], root / "profiles")


def test_a_link_is_resolved_and_the_real_path_is_told(root):
    ((file, source),) = read(root, "to-notes")
    assert (file.filename, file.type, file.content) == ("notes.txt", "text/plain", b"notes.txt")
    assert source == str(root.resolve() / "notes.txt")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        (".env", "hidden"),
        (".ssh/key", "hidden"),
        ("to-key", "hidden"),
        ("profiles/other/work.db", "own files"),
        ("data/../profiles/other/work.db", "own files"),
        ("data/maho/profiles/a/copy.db", "own files"),
        ("to-profile/work.db", "own files"),
        ("same-as-work", "own files"),
        ("/dev/null", "own files"),
        ("pipe", "regular file"),
        ("data", "regular file"),
        ("/", "regular file"),
        ("loop", "Check the path"),
        ("missing", "Check the path"),
    ],
)
def test_what_is_out_of_reach(root, name, complaint):
    with pytest.raises(MailError, match=complaint):
        read(root, name)


def test_the_size_limit_is_for_all_files_together(root):
    os.truncate(root / "notes.txt", LIMITS.outgoing_bytes // 2 + 1)
    with pytest.raises(MailError, match="at most"):
        read(root, "notes.txt", "same-as-notes")
