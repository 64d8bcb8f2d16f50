"""Tabs that come back: after a restart, a crash, or being closed."""

from collections import deque
from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QObject, QSignalBlocker, QTimer
from PySide6.QtGui import QIcon, QPaintEvent, QPixmap

from helper.api.limits import LIMITS
from maho.browsing.records import Records, SavedTab
from maho.ui.browser.tab import Tab, TabState
from maho.ui.browser.tabs import Tabs
from maho.ui.theme import icon

_SAVE_AFTER_MS: Final = 1500
# Time for the window to reach the screen before Chromium's start holds it up.
_WAKE_AFTER_MS: Final = 30


class SleepingTab(Tab):
    """Stands in for a page, at no cost, until it is looked at."""

    def __init__(self, saved: SavedTab, wake: Callable[["SleepingTab"], object]) -> None:
        super().__init__()
        self._saved = saved._replace(in_front=False)
        picture = QPixmap()
        self._icon = QIcon(picture) if picture.loadFromData(saved.picture) else icon("globe")
        self._alarm = QTimer(self, singleShot=True, interval=_WAKE_AFTER_MS)
        self._alarm.timeout.connect(lambda: self.isVisible() and wake(self))

    @property
    def state(self) -> TabState:
        return TabState(self._saved.title, self._icon, self._saved.address)

    def saved(self) -> SavedTab:
        return self._saved

    def paintEvent(self, _: QPaintEvent) -> None:
        self._alarm.start()


class Session(QObject):
    def __init__(self, tabs: Tabs, records: Records, wake: Callable[[SleepingTab], None]) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._records = records
        self._wake = wake
        self._is_running = False
        self._last_saved: list[SavedTab] = []
        self._closed: deque[tuple[SavedTab, int]] = deque(maxlen=LIMITS.closed_tabs)
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self._save)
        tabs.changed.connect(self._save_soon)
        tabs.closing.connect(self._remember)

    def begin(self) -> bool:
        """Brings back the last session's tabs, once. Returns whether that put its front tab in front."""
        if self._is_running:
            return False
        self._is_running = True
        self._last_saved = self._records.saved_tabs()
        for saved in self._last_saved:
            self._tabs.add(SleepingTab(saved, self._wake), select=saved.in_front)
        return any(saved.in_front for saved in self._last_saved)

    def end(self) -> None:
        """Saves the tabs and closes them."""
        if self._is_running:
            self._is_running = False
            self._saving.stop()
            # Only a clean end names a front tab, so a page that crashes Maho isn't loaded again unasked.
            self._save(front=self._tabs.current)
            with QSignalBlocker(self._tabs):
                self._tabs.close(*self._tabs.all)

    def open(self, saved: SavedTab, index: int) -> None:
        self._tabs.insert(index, SleepingTab(saved, self._wake))

    def reopen(self) -> None:
        if self._closed:
            self.open(*self._closed.pop())

    def forget_closed(self) -> None:
        self._closed.clear()

    def _remember(self, tab: Tab) -> None:
        if saved := tab.saved():
            self._closed.append((saved, self._tabs.all.index(tab)))

    def _save_soon(self) -> None:
        if not self._saving.isActive():
            self._saving.start()

    def _save(self, front: Tab | None = None) -> None:
        tabs = [saved._replace(in_front=tab is front) for tab in self._tabs.all if (saved := tab.saved())]
        if tabs != self._last_saved:
            self._last_saved = tabs
            self._records.save_tabs(tabs)
