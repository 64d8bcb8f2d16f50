"""Full screen, for the window or for a page, always with a way out."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import Wrapped

_NOTICE_MS: Final = 5000
_FULL: Final = Qt.WindowState.WindowFullScreen


class FullScreen(Notice):
    """A page that fills the screen could draw a false toolbar, so this bar says whose it is."""

    def __init__(self, window: QWidget, frame: QWidget, stop: QAction) -> None:
        """`frame` is what a page's full screen hides, and `stop` the command that has Esc otherwise."""
        super().__init__(Button("Leave full screen", self.leave), bar=True, text=Wrapped())
        self._frame = frame
        self._stop = stop
        self._escape = QShortcut(QKeySequence("Esc"), window, self.leave)
        self._escape.setEnabled(False)
        self._tell_page: Callable[[], None] | None = None
        self._state_before = Qt.WindowState.WindowNoState
        self._fading = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._fading.timeout.connect(self.clear)
        window.installEventFilter(self)

    def toggle(self) -> None:
        if self._tell_page:
            self.leave()
        else:
            self.window().setWindowState(self.window().windowState() ^ _FULL)

    def enter(self, who: str, tell_page: Callable[[], None]) -> None:
        """`tell_page` is called on leaving."""
        if not self._tell_page:
            self._state_before = self.window().windowState()
        self._tell_page = tell_page
        self._show_frame(False)
        self.window().setWindowState(self._state_before | _FULL)
        self.say(f"{who} fills the screen. Press Esc to leave.", "info")
        self._fading.start()

    def leave(self) -> None:
        tell_page, self._tell_page = self._tell_page, None
        if tell_page:
            self.clear()
            self._show_frame(True)
            self.window().setWindowState(self._state_before)
            tell_page()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        # The desktop has its own ways out.
        if event.type() == QEvent.Type.WindowStateChange and not self.window().isFullScreen():
            self.leave()
        return False

    def _show_frame(self, shown: bool) -> None:
        self._frame.setVisible(shown)
        self._stop.setVisible(shown)
        self._escape.setEnabled(not shown)
