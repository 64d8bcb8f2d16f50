"""The browser process, from start to a clean end."""

import asyncio
import gc
import signal
from collections.abc import Callable
from typing import Final

import qasync
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication

from maho.core import Core
from maho.errors import MahoError
from maho.profile.paths import Profile
from maho.ui import theme
from maho.ui.crossing import CoreLink
from maho.ui.display import has_display
from maho.ui.shell import Shell

# By then the libraries have loaded.
_LOADING_S: Final = 3


class Application(QApplication):
    quit_requested = Signal()

    def __init__(self, arguments: list[str]) -> None:
        # The web engine needs this from the start, though it loads only with the first page.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        super().__init__(arguments)
        self.setApplicationName("Maho")
        self.setDesktopFileName("maho")
        self.setQuitOnLastWindowClosed(False)
        theme.follow_system(self)

    def event(self, event: QEvent) -> bool:
        # The desktop's own Quit would end the loop at once, and clean-up still needs it.
        if event.type() == QEvent.Type.Quit:
            self.quit_requested.emit()
            return True
        return super().event(event)


def run(
    profile: Profile, *, url: str = "", headless: bool = False, on_started: Callable[[], None] | None = None
) -> int:
    """Runs until Quit, SIGTERM or SIGINT. The caller holds the profile open.

    `on_started` runs on the GUI thread once the core listens, so it must not block.
    """
    if not (headless or has_display()):
        raise MahoError(
            "There is no display to open a window on. Start Maho from a desktop session,"
            " or run `maho --headless` to serve agents without a window."
        )
    app = Application(["maho"] if has_display() else ["maho", "-platform", "offscreen"])
    with qasync.QEventLoop(app) as loop:
        loop.run_until_complete(_serve(app, Core(profile), url, headless, on_started))
    return 0


async def _serve(
    app: Application, core: Core, url: str, headless: bool, on_started: Callable[[], None] | None
) -> None:
    loop = asyncio.get_running_loop()
    quitting = asyncio.Event()
    app.quit_requested.connect(quitting.set)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, quitting.set)

    link = CoreLink(core, loop)
    shell = Shell(link, headless=headless, on_quit=quitting.set)
    try:
        if not headless:
            shell.open(url)
            # Lets the window paint before the core's imports compete for the interpreter.
            await asyncio.sleep(0.02)
        _spare_libraries_from_collection(loop)
        core.start()
        try:
            if on_started:
                on_started()
            await quitting.wait()
        finally:
            await link.close()
            shell.hide()
            core.stop()
    finally:
        shell.dispose()


def _spare_libraries_from_collection(loop: asyncio.AbstractEventLoop) -> None:
    """A full collection stalls the window to walk them. None runs while they load; then they are frozen."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, 1_000_000)
    loop.call_later(_LOADING_S, gc.freeze)
    loop.call_later(_LOADING_S, gc.set_threshold, young, middle, old)
