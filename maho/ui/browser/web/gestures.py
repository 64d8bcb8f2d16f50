"""Whether the person has clicked in a page. A script's clicks never get here."""

import math
import time
from typing import Final

from PySide6.QtCore import QChildEvent, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from maho.ui.widgets.keys import ENTER

# As long as Chromium lets a click count.
_RECENT_S: Final = 5
_USES: Final = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.KeyPress)
_MODIFIERS: Final = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
_PRESSING_KEYS: Final = (*ENTER, Qt.Key.Key_Space)


class Gestures(QObject):
    # By any click or key.
    used = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self._at = -math.inf
        self._is_unspent = False
        self.was_used = False
        view.installEventFilter(self)

    @property
    def is_recent(self) -> bool:
        return time.monotonic() - self._at < _RECENT_S

    def credit(self) -> None:
        """The person did something outside the page, such as typing an address, that may lead to a file."""
        self._is_unspent = True

    def spend(self) -> bool:
        """A click pays for one thing."""
        was_unspent, self._is_unspent = self._is_unspent, False
        return was_unspent

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QChildEvent) and event.polished() and watched is self._view:
            # Input goes to a child of the view, which a new renderer replaces.
            event.child().installEventFilter(self)
        elif event.type() in _USES and not (isinstance(event, QKeyEvent) and event.key() in _MODIFIERS):
            self.was_used = True
            self.used.emit()
            if not isinstance(event, QKeyEvent) or _presses(event):
                self._at, self._is_unspent = time.monotonic(), True
        return False


def _presses(event: QKeyEvent) -> bool:
    return event.key() in _PRESSING_KEYS and not event.isAutoRepeat()
