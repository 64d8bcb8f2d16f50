"""Takes the README's pictures: the real window on the demo's mail, and a real agent's call.

Usage: python -m scripts.screenshots FOLDER
"""

import asyncio
import os
import signal
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from mcp import MCPError
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.window.stalls import until
from maho.cli.demo import fill
from maho.cli.demo_exchange import configured_client
from maho.profile.lock import open_profile
from maho.profile.paths import DEMO, Profile
from maho.ui import app
from maho.ui.approval.window import PromptWindow
from maho.ui.browser.window import Window
from maho.ui.mail.listing.view import MailList

W = TypeVar("W", bound=QWidget)

PATIENCE_S = 120
# For what has been asked for to arrive and be painted.
SETTLING_S = 3
SUBJECT = "Trip to Lisbon"
TRIAGE = [
    {"query": "from:northpeak OR from:seedling", "target": "archive", "reason": "Old newsletters and offers"},
    {"query": "in:inbox from:tomas", "starred": True, "reason": "Tomás needs your notes by Friday"},
]


async def act_as_agent(profile: Profile) -> None:
    async with configured_client(profile, "Inbox assistant") as client:
        await client.list_tools()
        with suppress(MCPError):  # The prompt is rejected once its picture is taken.
            await client.call_tool("mail_triage", {"actions": TRIAGE})


def shown(kind: type[W]) -> W | None:
    return next((w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()), None)


def listed(window: Window, subject: str) -> tuple[MailList, QModelIndex] | None:
    for mails in filter(QWidget.isVisible, window.findChildren(MailList)):
        for row in (mails.model().index(number, 0) for number in range(mails.model().rowCount())):
            if subject in (row.data(Qt.ItemDataRole.AccessibleTextRole) or ""):
                return mails, row
    return None


async def save(widget: QWidget, path: Path) -> None:
    await asyncio.sleep(SETTLING_S)
    widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(path), quality=0)
    print(path)


async def take_pictures(folder: Path) -> None:
    try:
        prompt, window = await until(lambda: shown(PromptWindow)), await until(lambda: shown(Window))
        prompt.resize(900, 580)
        await save(prompt, folder / "approval.png")

        window.resize(1280, 740)
        window.open_mail()
        mails, row = await until(lambda: listed(window, SUBJECT))
        QTest.mouseClick(mails.viewport(), Qt.MouseButton.LeftButton, pos=mails.visualRect(row).center())
        await save(window, folder / "mail.png")
        prompt.close()
    finally:
        signal.raise_signal(signal.SIGTERM)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor() as threads:
        os.environ.update(MAHO_HOME=home, QT_QPA_PLATFORM="offscreen")
        profile = Profile(DEMO)
        work: list[Future[None] | asyncio.Task[None]] = []

        def start() -> None:
            work.append(asyncio.create_task(asyncio.wait_for(take_pictures(folder), PATIENCE_S)))
            work.append(threads.submit(asyncio.run, act_as_agent(profile)))

        with open_profile(profile):
            fill(profile)
            app.run(profile, on_started=start)
        for part in work:
            part.result()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
