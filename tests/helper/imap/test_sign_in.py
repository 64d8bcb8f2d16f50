import base64

import pytest

from helper.accounts.passwords import NeedsSignIn
from tests.support.scripted.server import No, Session
from tests.support.sessions import Stepper


class Parrot(Session):
    """It repeats what it refuses."""

    def check(self, command):
        if command.startswith("LOGIN"):
            raise No(f"BAD {command}")


class SaslParrot(Session):
    BEFORE_LOGIN = "IMAP4rev1 AUTH=PLAIN"

    def authenticate(self, _):
        self._link.sendall(b"+ \r\n")
        raise No(f"NO Can't use {self._lines.readline().decode().strip()}")


@pytest.mark.parametrize("dialect", [Parrot, SaslParrot])
@pytest.mark.parametrize("password", ["marked", "it's\\marked", "a" * 40 + "-marked"])
def test_a_password_that_the_server_repeats_stays_out_of_the_error(play, tmp_path, dialect, password):
    server = play(dialect)
    server.password = password
    with pytest.raises(NeedsSignIn) as refusal:
        Stepper(tmp_path, server).run_pass()
    assert "marked" not in str(refusal.value)
    assert base64.b64encode(f"\0{server.email}\0{password}".encode()).decode() not in str(refusal.value)


def test_a_server_that_offers_enable_and_refuses_it_still_syncs(play, tmp_path):
    class Grudging(Session):
        CAPABILITIES = "IMAP4rev1 ENABLE CONDSTORE"

        def enable(self, _):
            raise No("BAD Unknown command")

    assert Stepper(tmp_path, play(Grudging)).run_pass().caught_up
