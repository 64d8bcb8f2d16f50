import stat

import pytest

from maho.errors import MahoError, UsageError
from maho.profile.login import Login, checked_url, chosen_login, store_login
from maho.profile.paths import Profile

LOGIN = Login("http://127.0.0.1:9", "maho_pat_stored")


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("HTTP://LocalHost:9/", "http://localhost:9"),
        ("http://[::1]:9/api/mcp", "http://[::1]:9"),
        ("https://desk.example/maho/api/mcp", "https://desk.example/maho"),
    ],
)
def test_an_address_has_one_spelling(given, url):
    assert checked_url(given) == url


@pytest.mark.parametrize(
    "given",
    [
        "localhost:9",
        "http://desk.example",
        "http://localhost.desk.example",
        "http://127.0.0.1.desk.example",
        "http://localhost@desk.example",
        "http://127.0.0.999",
        "https://desk..example",
        "https://[:]",
        "http://localhost:99999",
        "ftp://localhost",
    ],
)
def test_a_bad_or_exposed_address_is_refused(given):
    with pytest.raises(UsageError):
        checked_url(given)


def test_a_stored_token_is_private_and_for_its_own_address(monkeypatch):
    profile = Profile()
    assert chosen_login(profile) is None
    store_login(profile, LOGIN)
    assert stat.S_IMODE(profile.login_file.stat().st_mode) == 0o600
    assert (chosen_login(profile), chosen_login(Profile("other"))) == (LOGIN, None)
    monkeypatch.setenv("MAHO_URL", "http://127.0.0.1:10")
    with pytest.raises(UsageError, match="no token for MAHO_URL"):
        chosen_login(profile)
    monkeypatch.setenv("MAHO_TOKEN", "maho_pat_given\n")
    assert chosen_login(profile) == Login("http://127.0.0.1:10", "maho_pat_given")


@pytest.mark.parametrize("content", ["", "[]", '{"url": "http://desk.example", "token": "t"}'])
def test_a_damaged_login_does_not_mean_the_socket(content):
    profile = Profile()
    store_login(profile, LOGIN)
    profile.login_file.write_text(content)
    with pytest.raises(MahoError, match="logout --force"):
        chosen_login(profile)


def test_a_login_is_found_from_home_alone(monkeypatch, tmp_path):
    monkeypatch.delenv("MAHO_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    expected = Profile().login_file
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    assert Profile().login_file == expected
