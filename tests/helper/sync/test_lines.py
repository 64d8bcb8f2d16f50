import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from helper.api.setup import Secret
from helper.imap.connector import Connector
from helper.imap.idle import wait_for_news
from helper.imap.link import LinkDown, Throttled
from helper.sync import disruptions
from helper.sync.lines import Lines
from tests.support.maho import wait_for
from tests.support.scripted.dialects import Outlook
from tests.support.scripted.server import No, ScriptedServer
from tests.support.sessions import Stepper


@pytest.fixture
def server(tmp_path):
    with ScriptedServer(Outlook, tmp_path) as server:
        yield server


@pytest.fixture
def lines(server, tmp_path):
    copy = Stepper(tmp_path, server).copy
    return Lines(Connector(copy.account, Secret(server.password), copy.directory), lambda: None)


@pytest.mark.parametrize("cause", ["sleep", "network"])
def test_sleep_or_a_new_network_ends_every_wait_at_once(server, lines, monkeypatch, cause):
    with lines.open() as connection, ThreadPoolExecutor() as threads:
        connection.folders.select("INBOX")
        lines.disruptions.look(time.time())
        connection.link.command("NOOP")

        resting = threads.submit(lines.back_off, 100)
        idling = threads.submit(wait_for_news, connection.link, 600)
        wait_for(lambda: "IDLE" in server.commands and lines._disrupted._cond._waiters, "both to wait")
        if cause == "network":
            monkeypatch.setattr(disruptions, "_source_towards", lambda _: "192.0.2.7")
        lines.disruptions.look(time.time() + 3600 * (cause == "sleep"))
        assert isinstance(idling.exception(), LinkDown)
        resting.result(25)  # Unwoken, it lasts 30 s at least.


def test_a_provider_that_asks_for_a_pause_hears_nothing_meanwhile(server, lines):
    def throttle(command):
        if command.startswith("LOGIN"):
            raise No("NO Request is throttled. Suggested Backoff Time: 300000 milliseconds")

    server.check = throttle
    for _ in range(3):
        with pytest.raises(Throttled, match="asked for a pause"), lines.open():
            pass
    assert sum(command.startswith("LOGIN") for command in server.commands) == 1


def test_a_server_that_offers_idle_and_refuses_it_is_polled(server, lines, monkeypatch):
    def refuse(command):
        if command == "IDLE":
            server.store.deliver(b"Subject: New\r\n\r\n")
            raise No("NO Not for this account")

    monkeypatch.setattr("helper.imap.idle._POLL_WITHOUT_IDLE_S", 0)
    monkeypatch.setattr(Outlook, "_idle", lambda _: None)
    server.check = refuse
    with lines.open() as connection:
        connection.folders.select("INBOX")
        assert wait_for_news(connection.link, 600)
