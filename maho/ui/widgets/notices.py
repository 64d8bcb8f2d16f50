"""Ways of saying how things stand."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from maho.ui.widgets.layout import STRETCH, column, padded, row
from maho.ui.widgets.text import Text

Tone = Literal["quiet", "info", "good", "warning", "bad"]


class _Toned(QFrame):
    def set_tone(self, tone: Tone) -> None:
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            # Style sheets read properties only when they polish.
            self.style().polish(self)
            self.update()


class Dot(_Toned):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(8, 8)


class Status(QWidget):
    """A coloured dot, and a line that says the same in words."""

    def __init__(self) -> None:
        super().__init__()
        self._dot = Dot()
        self._text = Text()
        self.setLayout(row(self._dot, self._text, grow=self._text))

    def say(self, text: str, tone: Tone) -> None:
        self._dot.set_tone(tone)
        self._text.setText(text)


class Notice(_Toned):
    """A message with any buttons beside it. It is hidden while it has nothing to say."""

    def __init__(self, *buttons: QWidget, bar: bool = False, text: Text | None = None) -> None:
        super().__init__()
        self.setObjectName("bar" if bar else "")
        self._text = text or Text()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(STRETCH, self._text, STRETCH, spacing=0) if text else self._text
        self.setLayout(padded(row(words, *buttons, grow=words), 14, 7 if bar else 10))
        self.hide()

    def say(self, text: str | None, tone: Tone = "bad") -> None:
        if text and text != self._text.text():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        self.set_tone(tone)
        self._text.setText(text or "")
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say(None)
