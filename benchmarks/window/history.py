"""Typing in the address bar, with a long history."""

import asyncio
import time

from PySide6.QtTest import QTest

from benchmarks.timing import summary
from benchmarks.window.stalls import longest_stall, until
from bridge.protocol import Json
from maho.ui.browser.window import Window

# The last matches nothing, so each of its keys reads the whole history.
TYPED = ("site42", "report 77", "zzzzzz")


async def type_addresses(window: Window) -> Json:
    bar, waits = window.toolbar.address, []

    async def press(key: str) -> None:
        before, began = bar.list.suggestions, time.perf_counter()
        QTest.keyClicks(bar, key)
        await until(lambda: bar.list.suggestions is not before, every_s=0.001)
        waits.append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(0.05)  # They are painted.

    async def type_all() -> None:
        for text in TYPED:
            bar.revert()
            for key in text:
                await press(key)

    await asyncio.sleep(0.5)
    return {"stall": await longest_stall(type_all()), "suggestions": summary(waits)}
