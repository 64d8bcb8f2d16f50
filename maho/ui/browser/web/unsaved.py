"""Asking a page whether it has unsaved changes, while it stays as it is."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtWebEngineCore import QWebEngineFrame, QWebEnginePage

from helper.api.limits import LIMITS
from maho.ui.browser.scripts import World, script_source


async def has_unsaved_changes(page: QWebEnginePage) -> bool:
    """A page that doesn't answer in time has none."""
    answers: asyncio.Queue[object] = asyncio.Queue()
    frames = list(_with_descendants(page.mainFrame()))
    for frame in frames:
        frame.runJavaScript(
            script_source("unsaved"), World.ApplicationWorld.value, lambda answer: answers.put_nowait(answer)
        )
    with suppress(TimeoutError):
        async with asyncio.timeout(LIMITS.page_objection_s):
            for _ in frames:
                if await answers.get() is True:
                    return True
    return False


def _with_descendants(frame: QWebEngineFrame) -> Iterator[QWebEngineFrame]:
    yield frame
    for child in frame.children():
        yield from _with_descendants(child)
