"""How soon a running Maho shows what happens on its server."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil

from benchmarks import corpus
from benchmarks.client import Bridge
from benchmarks.expecting import expect, until
from benchmarks.stage import Stage
from tests.support.dovecot import Dovecot, Mailbox
from tests.support.maho import Maho
from tests.support.mails import mail
from tests.support.proxy import Proxy

FOLDERS = 300
MAILS_A_FOLDER = 10
_DELIVERIES = 15


def restart_seconds(maho: Maho, *, window: bool) -> float:
    maho.stop()
    started = time.perf_counter()
    maho.start(*["--profile", maho.profile.name] if window else [], QT_QPA_PLATFORM="offscreen")
    with Bridge(maho) as bridge:
        return bridge.until_synced() - started


def idle_percent(maho: Maho, seconds: float) -> float:
    """Of one core, by all of its processes."""

    browser = maho.browser
    assert browser

    def used() -> float:
        total = 0.0
        for process in (browser, *browser.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds * 100


def arrival_seconds(maho: Maho, mailbox: Mailbox) -> list[float]:
    """From the start of each delivery to the inbox until a search finds it."""
    timings = []
    with Bridge(maho) as bridge, mailbox.client() as client:
        for number in range(_DELIVERIES):
            word = f"zqarrival{number}"
            time.sleep(1)
            started = time.perf_counter()
            client.append("INBOX", mail(body=word))
            timings.append(until(partial(_found, bridge, word)) - started)
    return timings


def with_large_folder(stage: Stage, name: str, server: Dovecot, messages: int) -> tuple[Maho, Mailbox]:
    mailbox = server.new_mailbox()
    mailbox.deliver_many(corpus.mails(messages), "Lists")
    mailbox.deliver_many([mail("zqflagged"), mail("zqdeleted")], "Lists")
    return stage.new_maho(name, mailbox), mailbox


def change_seconds(maho: Maho, mailbox: Mailbox) -> dict[str, float]:
    """The changes come just after a pass, which is the worst moment."""
    maho.start()
    with Bridge(maho) as bridge, mailbox.client() as client:
        bridge.until_synced(0.1)
        client.select_folder("Lists")
        *_, flagged, deleted = client.search()
        expect(_found(bridge, "zqdeleted"), "the mail to delete is missing")
        started = time.perf_counter()
        client.add_flags([flagged], ["\\Flagged"])
        client.delete_messages([deleted])
        client.expunge()
        client.append("Lists", mail("zqnew"))
        shown = {"new mail": ("zqnew", 1), "flag": ("zqflagged is:starred", 1), "deletion": ("zqdeleted", 0)}
        seconds: dict[str, float] = {}

        def all_shown() -> bool:
            for change, (query, count) in shown.items():
                if _found(bridge, query) == count:
                    seconds.setdefault(change, time.perf_counter() - started)
            return len(seconds) == len(shown)

        until(all_shown, 0.2)
    maho.stop()
    return seconds


def with_many_folders(server: Dovecot) -> Mailbox:
    mailbox = server.new_mailbox()
    mails = corpus.mails(FOLDERS * MAILS_A_FOLDER)
    for number in range(FOLDERS):
        folder = f"Group{number // 20}{server.separator}Folder{number}"
        mailbox.deliver_many([next(mails) for _ in range(MAILS_A_FOLDER)], folder)
    with mailbox.client() as client:  # Dovecot indexes a new folder for its first client.
        for flags, _, folder in client.list_folders():
            if b"\\Noselect" not in flags:
                client.select_folder(folder)
    return mailbox


def folder_seconds(stage: Stage, name: str, mailbox: Mailbox, round_trip_s: float) -> dict[str, float]:
    """A first sync, and the pass after a restart. Each is timed from its first connection."""
    seconds = {}
    with Proxy(mailbox.server.port, round_trip_s) as proxy, ThreadPoolExecutor(1) as watcher:
        maho = stage.new_maho(name, mailbox, url=f"imaps://localhost:{proxy.port}")
        for step in ("first sync", "pass"):
            # On a thread, as the first connection may come before the bridge is let in.
            connected = watcher.submit(until, partial(_has_connected, proxy, proxy.connections))
            maho.start()
            with Bridge(maho) as bridge:
                seconds[step] = bridge.until_synced(0.05) - connected.result()
                messages = bridge.account()["messages"]
            expect(messages == FOLDERS * MAILS_A_FOLDER, f"{messages} mails were synced")
            maho.stop()
    return seconds


def _has_connected(proxy: Proxy, before: int) -> bool:
    return bool(proxy.connections > before)


def _found(bridge: Bridge, query: str) -> int:
    return int(bridge.call("mail_search_emails", query=query)["total"])
