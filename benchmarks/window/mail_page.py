"""Using the Mail page, in a profile whose account has yet to sync."""

import asyncio
import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.expecting import expect
from benchmarks.window.stalls import longest_stall, until
from bridge.protocol import Json
from helper.api.reads import ListAccounts
from maho.ui.browser.window import Window
from maho.ui.crossing import CoreLink
from maho.ui.mail.panes import Panes

TYPED = ("the", "linux kernel", "from:yahoo", "zzzzzz")


async def use_mailbox(window: Window) -> Json:
    await _open_page(window)
    panes = window.mail.page.panes
    return {
        "First sync, while scrolling": await longest_stall(_scroll_until_synced(window._link, panes)),
        "Scrolling and jumping": await longest_stall(_scroll(panes, 200)),
        "Search as you type": await longest_stall(_search(panes)),
        "Selecting all, and scrolling": await longest_stall(_select_all(panes)),
    }


async def open_long_mails(window: Window) -> Json:
    opening = await _open_page(window)
    panes = window.mail.page.panes
    await _scroll_until_synced(window._link, panes)
    text = await longest_stall(_open(panes, "Longtext"))
    html = await longest_stall(_open(panes, "Longhtml"))
    await _open(panes, "Longtext")
    return {
        "Opening the Mail page, the first time": opening,
        "Opening 2 MB of text": text,
        "Opening 3 MB of HTML, with the web engine's start": html,
        "Opening it again": await longest_stall(_open(panes, "Longhtml")),
    }


async def _open_page(window: Window) -> Json:
    async def open_and_paint() -> None:
        window.open_mail()
        await asyncio.sleep(0.2)

    await until(lambda: window._link.is_ready)
    return await longest_stall(open_and_paint())


async def _scroll_until_synced(link: CoreLink, panes: Panes) -> None:
    while (account := (await link.ask(ListAccounts())).accounts[0]).state == "syncing":
        await _scroll(panes, 3)
        await asyncio.sleep(0.5)
    expect(account.state == "ok", account)


async def _scroll(panes: Panes, steps: int) -> None:
    bar = panes.list.verticalScrollBar()
    for step in range(steps):
        bar.setValue(bar.value() + 60 if step % 10 else random.randint(0, bar.maximum()))
        await asyncio.sleep(0.016)


async def _search(panes: Panes) -> None:
    for text in TYPED:
        panes.search_for("")
        for key in text:
            QTest.keyClicks(panes.listing.search, key)
            await asyncio.sleep(0.12)
        await _found(panes)


async def _select_all(panes: Panes) -> None:
    panes.search_for("")
    await _found(panes)
    QTest.keyClick(panes.list, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    await _scroll(panes, 30)
    expect(0 < panes.list.selected_count == len(panes.list.mails.order), "not all selected")


async def _found(panes: Panes) -> None:
    await until(lambda: panes.list.scope == panes.listing.scope)
    await asyncio.sleep(1)


async def _open(panes: Panes, subject: str) -> None:
    panes.search_for(f"subject:{subject}")
    await _found(panes)
    panes.list.choose(0)
    await until(lambda: panes.reader.mail and panes.reader.mail.subject == subject)
    await asyncio.sleep(5)
