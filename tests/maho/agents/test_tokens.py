import errno

import pytest

from maho.agents.tokens import Tokens
from maho.errors import MahoError


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tokens.json"


def test_a_token_is_kept_hashed_and_private(file):
    token, secret = Tokens(file).create(" Triage ", ["mail:send"], ["work"])
    assert (token.name, token.scopes) == ("Triage", {"mail:send", "mail:draft"})
    assert secret.removeprefix("maho_pat_") not in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600
    assert Tokens(file).use(secret) == token
    assert Tokens(file).use(secret[:-1]) is None


@pytest.mark.parametrize(
    "arguments",
    [("", ["mail:read"]), ("a\nb", ["mail:read"]), ("a", []), ("a", ["all"]), ("a", ["mail:read"], None, 1)],
)
def test_a_bad_token_is_not_made(file, arguments):
    with pytest.raises(MahoError):
        Tokens(file).create(*arguments)
    assert not file.exists()


def test_last_use_reaches_the_disk_only_with_a_sync(file):
    tokens = Tokens(file)
    _, secret = tokens.create("a", ["mail:read"])
    before = file.read_bytes()
    tokens.use(secret)
    assert tokens.all()[0].last_used
    assert file.read_bytes() == before
    tokens.sync()
    assert Tokens(file).all() == tokens.all()


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"format": 2, "by_hash": {}}'])
def test_an_unreadable_file_fails_closed_and_is_left_alone(file, content):
    running = Tokens(file)
    _, secret = running.create("a", ["mail:read"])
    file.write_bytes(content)
    running.sync()
    for tokens in (running, Tokens(file)):
        assert tokens.use(secret) is None
        with pytest.raises(MahoError, match="Can't read"):
            tokens.create("b", ["mail:read"])
    assert file.read_bytes() == content


def test_another_process_can_revoke_but_not_add(file):
    running = Tokens(file)
    (gone, gone_secret), (kept, _) = running.create("a", ["mail:read"]), running.create("b", ["mail:read"])
    running.use(gone_secret)
    other = Tokens(file)
    other.revoke(gone.id)
    added, _ = other.create("c", ["mail:send"])
    running.sync()
    assert running.all() == [kept]
    assert Tokens(file).all() == [kept, added]


def test_a_full_disk_keeps_no_token_alive(file, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    tokens = Tokens(file)
    token, _ = tokens.create("a", ["mail:read"])
    monkeypatch.setattr("maho.agents.tokens.write_whole", full)
    for change in (lambda: tokens.revoke(token.id), lambda: tokens.create("b", ["mail:read"])):
        with pytest.raises(MahoError, match="No space"):
            change()
    assert tokens.all() == []
