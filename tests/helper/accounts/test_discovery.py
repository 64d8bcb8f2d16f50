import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.utils import redirect

from helper.accounts import providers
from helper.accounts.account import Server
from helper.accounts.discovery import network
from helper.accounts.discovery.autoconfig import read_autoconfig
from helper.accounts.discovery.finding import Finding, known_servers
from helper.accounts.discovery.search import search
from helper.api import setup
from helper.api.frames import Audience
from helper.api.limits import LIMITS
from helper.api.oauth import issuer_for
from helper.api.writes import Commit, ProposeAccount
from tests.support.internet import Internet

EMAIL = "ann@corp.test"
OWN = "autoconfig.corp.test/mail/config-v1.1.xml"
WELL_KNOWN = "corp.test/.well-known/autoconfig/mail/config-v1.1.xml"
ISPDB = "autoconfig.thunderbird.net/v1.1/"
AGENT = Audience(agent="agent")


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with Internet(tmp_path_factory.mktemp("internet")) as internet:
        yield internet


@pytest.fixture
def internet(started, monkeypatch):
    started.reset()
    monkeypatch.setattr(network, "INTERNET", started.network)
    return started


def server(host, kind="SSL", port=993, protocol="imap", user="%EMAILADDRESS%"):
    tag = "outgoingServer" if protocol == "smtp" else "incomingServer"
    return (
        f'<{tag} type="{protocol}"><hostname>{host}</hostname><port>{port}</port>'
        f"<socketType>{kind}</socketType><username>{user}</username></{tag}>"
    )


def config(*servers):
    return f"<clientConfig><emailProvider>{''.join(servers)}</emailProvider></clientConfig>".encode()


def find(internet, email=EMAIL, seconds=60):
    return search(email, internet.network, seconds)


def test_each_source_yields_to_those_before_it(internet):
    internet.pages = {
        OWN: config(server("own.test")),
        WELL_KNOWN: config(server("known.test")),
        ISPDB + "corp.test": config(server("ispdb.test")),
        ISPDB + "hoster.example": config(server("mx.test")),
    }
    internet.records = {
        "_imaps._tcp.corp.test SRV": ["0 0 993 srv.test."],
        "corp.test MX": ["10 in.hoster.example."],
    }
    for source, key, host, doubtful in [
        (internet.pages, OWN, "own.test", False),
        (internet.pages, WELL_KNOWN, "known.test", False),
        (internet.pages, ISPDB + "corp.test", "ispdb.test", False),
        (internet.records, "_imaps._tcp.corp.test SRV", "srv.test", True),
        (internet.records, "corp.test MX", "mx.test", True),
    ]:
        found = find(internet)
        assert (found.imap, found.doubtful_hosts) == (f"imaps://{host}:993", [host] * doubtful)
        del source[key]
    assert find(internet) is None


def test_a_silent_source_does_not_hold_up_the_others(internet):
    internet.pages[OWN] = silence = threading.Event()
    internet.records["corp.test MX"] = ["1 smtp.google.com."]
    try:
        assert find(internet, seconds=3).imap == "imaps://imap.gmail.com:993"
    finally:
        silence.set()


@pytest.mark.parametrize(
    ("exchanger", "smtp"),
    [
        ("ASPMX.L.GOOGLE.COM", "smtps://smtp.gmail.com:465"),
        ("corp-test.mail.protection.outlook.com", "smtp://smtp.office365.com:587"),
        ("corp-test.o-v1.mx.microsoft", "smtp://smtp.office365.com:587"),
        ("mx.zoho.com.au", "smtps://smtppro.zoho.com.au:465"),
        ("mail.protonmail.ch", "smtp://127.0.0.1:1025"),
        ("notgoogle.com", None),
        ("google.com.host.test", None),
        ("", None),
    ],
)
def test_the_first_exchanger_names_the_provider(internet, exchanger, smtp):
    internet.records["corp.test MX"] = ["20 in1-smtp.messagingengine.com.", f"5 {exchanger}."]
    found = find(internet)
    assert (found and found.smtp) == smtp
    assert not found or found.doubtful_hosts


def test_srv_goes_by_priority_and_doubts_only_hosts_outside_the_domain(internet):
    internet.records = {
        "_imaps._tcp.corp.test SRV": ["20 0 993 backup.corp.test.", "0 0 0 ."],
        "_imap._tcp.corp.test SRV": ["10 0 143 mail.corp.test."],
        "_submission._tcp.corp.test SRV": ["0 0 587 notcorp.test."],
        "_submissions._tcp.corp.test SRV": ["0 0 465 notcorp.test."],
    }
    found = find(internet)
    assert (found.imap, found.smtp) == ("imap://mail.corp.test:143", "smtps://notcorp.test:465")
    assert found.doubtful_hosts == ["notcorp.test"]


@pytest.mark.parametrize(
    ("target", "followed"),
    [
        ("https://host.test/c", True),
        ("http://host.test/c", False),
        ("https://uncertified.test/c", False),
        (f"https://{OWN}", False),
    ],
)
def test_a_redirect_is_followed_only_to_verified_https(internet, target, followed):
    document = config(server("mail.host.test"))
    internet.pages = {OWN: redirect(target), "host.test/c": document, "uncertified.test/c": document}
    assert bool(find(internet)) == followed
    assert internet.schemes == {"https"}


def test_an_oversized_document_is_dropped(internet):
    internet.pages[OWN] = config(server("mail.corp.test")) + b" " * LIMITS.web_answer_bytes
    assert find(internet) is None


@pytest.mark.parametrize(
    "domain", ["localhost", "127.0.0.1", "[::1]", "corp.test:1", "corp.test/x", "a..test"]
)
def test_what_is_no_domain_is_not_looked_up(internet, domain):
    assert (find(internet, f"ann@{domain}"), internet.schemes) == (None, set())


def test_autoconfig_fills_placeholders_prefers_tls_and_skips_what_is_unencrypted():
    document = config(
        server("pop.test", protocol="pop3"),
        server("plain.test", "plain", 143),
        server("starttls.test", "STARTTLS", 143),
        server(" imap.%EMAILDOMAIN% ", user="%EMAILLOCALPART%"),
        server("plain.test", "plain", 25, "smtp"),
    )
    assert read_autoconfig(document, "ann@Bücher.test", "") == Finding(
        Server("imaps", "imap.xn--bcher-kva.test", 993), None, "", "ann"
    )


@pytest.mark.parametrize(
    "document",
    [
        b"<html>",
        b'<?xml version="1.0" encoding="none"?><a/>',
        b'<!DOCTYPE a [<!ENTITY host "mail.test">]>' + config(server("&host;")),
        config(server("mail.test", "plain")),
        config(server("mail.test", port=70_000)),
        config(server("mail.test", user="a\nb")),
    ],
)
def test_a_bad_document_says_nothing(document):
    assert read_autoconfig(document, EMAIL, "") is None


@given(st.text("ab.:/@#?[] -%é\t", max_size=12), st.text("019²-", max_size=6))
def test_a_server_from_any_document_is_the_one_that_is_shown(host, port):
    if found := read_autoconfig(config(server(host, port=port)), EMAIL, ""):
        assert Server.parse(str(found.imap), "imap") == found.imap


def test_the_table_is_sound():
    domains = [domain for provider in providers.PROVIDERS for domain in provider.domains.split()]
    assert len(domains) == len(set(domains))
    for provider in providers.PROVIDERS:
        found = Finding.of(provider)
        assert providers.advice_for(found.imap) == provider.advice
        if issuer := issuer_for(provider.imap):
            assert found.smtp.host in issuer.hosts
        assert issuer or provider.advice.url.startswith("https://")
    assert known_servers("Ann@GMail.com").advice.password_name == "App password"


def test_an_agents_address_is_looked_up_only_once_approved(desk, internet):
    internet.pages[OWN] = config(server("mail.corp.test", user="%EMAILLOCALPART%"))
    assert desk.ask(ProposeAccount("ann@icloud.com"), AGENT).preview.imap == "imaps://imap.mail.me.com:993"
    prepared = desk.ask(ProposeAccount(EMAIL), AGENT)
    assert (prepared.preview.imap, internet.schemes) == ("", set())

    desk.ask(Commit(prepared.plan), AGENT)
    for _ in range(2):
        (added,) = desk.ask(setup.DescribeAccounts()).accounts
        assert (added.imap, added.row.state, added.needs_sign_in) == (
            "imaps://mail.corp.test:993",
            "error",
            True,
        )
        desk.restart()
    assert "no servers" in desk.error(Commit(desk.ask(ProposeAccount("bob@host.test"), AGENT).plan), AGENT)


def test_neither_the_helper_nor_sync_loads_the_libraries_at_start():
    program = "import sys, helper.service, helper.sync.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"dns", "httpx2", "oauthlib", "defusedxml"}.isdisjoint(loaded)
