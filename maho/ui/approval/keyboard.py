"""Decides when keys are meant for a prompt. People type "send" to their agents too."""

import math
import time
from typing import Final

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QWindow

_DEAF_S: Final = 1.0
# Some desktops hand a new window the keyboard though it declines. X11's do so as they map it.
_UNASKED_ON_X11_S: Final = 0.05

_Type = QEvent.Type
_KEYS: Final = (_Type.KeyPress, _Type.KeyRelease, _Type.ShortcutOverride)


class KeyboardGate(QObject):
    """Drops a window's keys until it has been on screen for a second, and the person has chosen it."""

    changed = Signal()

    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        self.is_chosen = False
        self._is_deaf = True
        self._shown_at = math.inf
        self._window = window
        # Qt's ordinary timers may fire early.
        self._deafness = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._deafness.timeout.connect(self._listen)
        window.installEventFilter(self)

    @property
    def is_open(self) -> bool:
        return self.is_chosen and not self._is_deaf

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        match event.type():
            case _Type.Expose if self._shown_at == math.inf and self._window.isExposed():
                self._shown_at = time.monotonic()
                self._deafness.start(int(_DEAF_S * 1000))
            case _Type.FocusIn:
                unasked_s = _UNASKED_ON_X11_S if QGuiApplication.platformName() == "xcb" else _DEAF_S
                if not self._is_deaf or time.monotonic() > self._shown_at + unasked_s:
                    self._choose(True)
            case _Type.MouseButtonPress:
                self._choose(True)
            case _Type.FocusOut:
                self._choose(False)
        return event.type() in _KEYS and not self.is_open

    def _choose(self, chosen: bool) -> None:
        if chosen != self.is_chosen:
            self.is_chosen = chosen
            self.changed.emit()

    def _listen(self) -> None:
        self._is_deaf = False
        self.changed.emit()
