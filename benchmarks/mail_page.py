"""python -m benchmarks.mail_page [MESSAGES]: the longest that the Mail page keeps the window waiting."""

import asyncio
import os
import random
import sys
import tempfile
import time

import qasync
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks import mailboxes
from benchmarks.stage import isolate
from helper.api.reads import ListAccounts
from maho.core import Core
from maho.profile.lock import open_profile
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED
from maho.supervisor.states import State
from maho.ui.app import Application
from maho.ui.browser.window import Window
from maho.ui.crossing import CoreLink
from tests.support.desk import adding
from tests.support.dovecot import Dovecot
from tests.support.mails import mail

TYPED = ("the", "linux kernel", "from:yahoo", "zzzzzz")
LINE = "> A quoted line of a very long mail, with https://example.org/ in it.\n"


def main(messages=100_000):
    with tempfile.TemporaryDirectory() as home, Dovecot() as dovecot:
        isolate(home)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        mailbox = dovecot.new_mailbox()
        mailboxes.fill_mbox(mailbox, int(messages))
        mailbox.append(mail("Hugetext", LINE * 28_000), "Archive")
        mailbox.append(mail("Hugehtml", html=f"<p style='color: #333'>{LINE}</p>" * 30_000), "Archive")
        with qasync.QEventLoop(Application(["maho"])) as loop, open_profile(profile := Profile()):
            loop.run_until_complete(_measure(Core(profile), mailbox))


async def _measure(core, mailbox):
    link = CoreLink(core, asyncio.get_running_loop())
    window = Window(link, lambda: None)
    window.present()
    core.start()
    try:
        core.settings.set(MAIL_ENABLED, True)
        await _until(lambda: link.conditions.helper is State.READY)
        window.open_mail()
        panes = window.mail.page.panes
        await _timed("First sync, while scrolling", _sync(link, mailbox, panes))
        await _timed("Scrolling and jumping", _scroll(panes, 200))
        await _timed("Search as you type", _search(panes))
        await _timed("Selecting all, and scrolling", _select_all(panes))
        await _timed("Opening 2 MB of text", _open(panes, "Hugetext"))
        await _timed("Opening 3 MB of HTML, with the web engine's start", _open(panes, "Hugehtml"))
        await _open(panes, "Hugetext")
        await _timed("Opening it again", _open(panes, "Hugehtml"))
    finally:
        await link.close()
        core.stop()
        window.dispose()


async def _timed(name, work):
    """A busy machine stretches the wait, so the processor time that the window took in it is given too."""
    task, turns = asyncio.ensure_future(work), []
    while not task.done():
        began, used = time.perf_counter(), time.thread_time()
        await asyncio.sleep(0.001)
        turns.append((time.perf_counter() - began, time.thread_time() - used))
    await task
    stall, busy = (1000 * max(column) for column in zip(*turns, strict=True))
    print(f"{name}: longest stall {stall:.0f} ms, most processor time in one {busy:.0f} ms", flush=True)


async def _until(condition):
    while not condition():
        await asyncio.sleep(0.02)


async def _sync(link, mailbox, panes):
    await link.sign_in(adding(mailbox))
    while (account := (await link.ask(ListAccounts())).accounts[0]).state == "syncing":
        await _scroll(panes, 3)
        await asyncio.sleep(0.5)
    assert account.state == "ok", account


async def _scroll(panes, steps):
    bar = panes.list.verticalScrollBar()
    for step in range(steps):
        bar.setValue(bar.value() + 60 if step % 10 else random.randint(0, bar.maximum()))
        await asyncio.sleep(0.016)


async def _search(panes):
    for text in TYPED:
        panes.search_for("")
        for key in text:
            QTest.keyClicks(panes.listing.search, key)
            await asyncio.sleep(0.12)
        await _found(panes)


async def _select_all(panes):
    panes.search_for("")
    await _found(panes)
    QTest.keyClick(panes.list, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    await _scroll(panes, 30)
    assert panes.list.selected_count == len(panes.list.mails.order)


async def _found(panes):
    await _until(lambda: panes.list.scope == panes.listing.scope)
    await asyncio.sleep(1)


async def _open(panes, subject):
    panes.search_for(f"subject:{subject}")
    await _found(panes)
    panes.list.choose(0)
    await _until(lambda: panes.reader.mail and panes.reader.mail.subject == subject)
    await asyncio.sleep(5)


if __name__ == "__main__":
    main(*sys.argv[1:])
