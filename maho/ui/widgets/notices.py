"""Ways of saying how things stand."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy, QWidget

from maho.ui.theme import restyle
from maho.ui.widgets.layout import STRETCH, Item, column, padded, row
from maho.ui.widgets.text import Text

Tone = Literal["quiet", "info", "good", "warning", "bad"]


class Dot(QFrame):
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
        restyle(self._dot, "tone", tone)
        self._text.setText(text)


class Notice(QFrame):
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
        restyle(self, "tone", tone)
        self._text.setText(text or "")
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say(None)


def callout(tone: Tone, *contents: Item) -> QWidget:
    box = QFrame()
    box.setObjectName("callout")
    box.setProperty("tone", tone)
    box.setLayout(padded(column(*contents, spacing=2), 14, 8))
    return box


class Tag(Text):
    """Maho's remark on what stands beside it, in a shape that no text can imitate."""

    def __init__(self, text: str, tone: Tone = "warning") -> None:
        super().__init__(text)
        self.setWordWrap(False)
        self.setMinimumWidth(0)
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


def scroll_hint(area: QAbstractScrollArea) -> Tag:
    """Shown only while some of the area is out of sight."""
    hint = Tag("Scroll for more", "info")
    hint.hide()
    area.verticalScrollBar().rangeChanged.connect(lambda _, most: hint.setVisible(most > 0))
    return hint
