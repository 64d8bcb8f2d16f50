"""The command in this process, on a Desk, so that it can be given a network and an issuer on loopback."""

import argparse
import io
import webbrowser

import pytest

from helper.accounts.discovery import network
from helper.api import oauth, setup
from maho.cli import account_add
from maho.errors import MahoError
from maho.profile.paths import Profile
from maho.profile.settings import MICROSOFT_CLIENT_ID, Settings
from tests.support.internet import Internet


@pytest.fixture
def add(desk, monkeypatch):
    def add(mailbox, *words, typed="", at_terminal=False):
        stdin = io.StringIO(typed)
        stdin.isatty = lambda: at_terminal
        monkeypatch.setattr("sys.stdin", stdin)
        monkeypatch.setattr("getpass.getpass", lambda _: stdin.readline().strip())
        parser = argparse.ArgumentParser()
        account_add.configure(parser)
        options = parser.parse_args(["--email", mailbox.email, "--ca-file", str(mailbox.ca_file), *words])
        options.verb(Profile("default"), options)
        return desk.ask(setup.DescribeAccounts()).accounts[0]

    monkeypatch.setattr(account_add, "ask", lambda _profile, request: desk.ask(request))
    return add


def test_a_host_that_only_dns_names_gets_the_password_only_on_a_yes(
    add, mailbox, tmp_path, monkeypatch, capsys
):
    with Internet(tmp_path) as internet:
        monkeypatch.setattr(network, "INTERNET", internet.network)
        with pytest.raises(MahoError, match="found no servers"):
            add(mailbox)
        internet.records["_imaps._tcp.example.test SRV"] = [f"0 0 {mailbox.server.port} localhost."]
        with pytest.raises(MahoError, match=f"again with --imap {mailbox.url}"):
            add(mailbox, typed=f"y\n{mailbox.password}\n")
        with pytest.raises(MahoError, match="Nothing was added"):
            add(mailbox, typed=f"\n{mailbox.password}\n", at_terminal=True)
        assert mailbox.email not in mailbox.server.log.read_text()
        assert add(mailbox, typed=f"y\n{mailbox.password}\n", at_terminal=True).imap == mailbox.url
    assert f"SRV records of example.test: IMAP {mailbox.url}" in capsys.readouterr().err


def test_oauth_from_a_terminal(add, oidc, monkeypatch, capsys):
    mailbox = oidc.dovecot.new_mailbox()
    words = ("--imap", mailbox.url, "--oauth")
    with pytest.raises(MahoError, match="only for the servers of Google and Microsoft"):
        add(mailbox, *words)
    monkeypatch.setattr(oauth, "ISSUERS", [oidc.issuer])
    monkeypatch.setattr(webbrowser, "open", lambda url: oidc.browse(url, mailbox.email))
    with pytest.raises(MahoError, match=MICROSOFT_CLIENT_ID.key):
        add(mailbox, *words)
    Settings(Profile("default").settings_file).set(
        MICROSOFT_CLIENT_ID, MICROSOFT_CLIENT_ID.parse(" Maho-Test ")
    )
    assert add(mailbox, *words).uses_oauth
    assert "client_id=Maho-Test" in capsys.readouterr().err
