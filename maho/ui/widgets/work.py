"""Work on the GUI's loop that waits, or takes long."""

import asyncio
from collections.abc import Awaitable, Callable

from helper.api.errors import MailError
from maho.ui.crossing import CoreLink


async def let_window_respond() -> None:
    """Between the steps of a long job on the GUI thread."""
    await asyncio.sleep(0.005)


async def reporting(work: Callable[[], Awaitable[object]], on_error: Callable[[str], object] | None) -> None:
    try:
        await work()
    except MailError as error:
        if not on_error:
            raise
        on_error(str(error))


class Latest:
    """Work of which only the latest matters."""

    def __init__(self, link: CoreLink, on_error: Callable[[str], object] | None = None) -> None:
        self._link = link
        self._on_error = on_error
        self._task: asyncio.Task[None] | None = None

    def run(self, work: Callable[[], Awaitable[object]]) -> None:
        self.stop()
        self._task = self._link.spawn(reporting(work, self._on_error))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
