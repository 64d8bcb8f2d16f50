"""Keeps a widget live while it is on screen, and costs nothing while it isn't."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from maho.ui.crossing import CoreLink
from maho.ui.widgets.work import Latest

_INTERVAL_S: Final = 1


class _WhileSeen(QObject):
    def __init__(self, link: CoreLink, widget: QWidget, refresh: Callable[[], Awaitable[None]]) -> None:
        super().__init__(widget)
        self._widget = widget
        self._refresh = refresh
        self._work = Latest(link)
        widget.installEventFilter(self)

    def restart(self) -> None:
        """Refreshes now, if the widget is seen. A refresh under way is cancelled."""
        self._work.stop()
        if self._widget.isVisible() and not self._widget.window().isMinimized():
            self._work.run(self._keep_fresh)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.restart()
        elif event.type() == QEvent.Type.Hide:
            self._work.stop()
        return False

    async def _keep_fresh(self) -> None:
        raise NotImplementedError


class Poller(_WhileSeen):
    """Refreshes every second."""

    async def _keep_fresh(self) -> None:
        while True:
            await self._refresh()
            await asyncio.sleep(_INTERVAL_S)


class Follower(_WhileSeen):
    """Refreshes when mail changes. Changes that come during a refresh lead to one more."""

    def __init__(self, link: CoreLink, widget: QWidget, refresh: Callable[[], Awaitable[None]]) -> None:
        super().__init__(link, widget, refresh)
        self._due = asyncio.Event()
        link.mail_changed.connect(self.refresh)

    def refresh(self) -> None:
        self._due.set()

    async def _keep_fresh(self) -> None:
        while True:
            self._due.clear()
            await self._refresh()
            await self._due.wait()
