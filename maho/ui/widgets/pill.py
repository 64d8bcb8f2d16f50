"""A toolbar button with words on it."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyle, QStyleOptionButton, QStylePainter

from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Tone

# The icon and the padding.
_BESIDE_WORDS: Final = 46


class Pill(Button):
    """It gives way to the room that there is, so that it never changes the size of the toolbar or the page."""

    def __init__(
        self, on_click: Callable[[], object], widest: int, elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__("", on_click)
        self.words = ""
        self._elide = elide
        self.setIconSize(QSize(18, 18))
        self.setMaximumSize(widest, 32)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Ignored)

    def say(self, words: str, picture: str, tone: Tone) -> None:
        self.words = words
        self.setIcon(icon(picture))
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            self.style().polish(self)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.words) + _BESIDE_WORDS + 2, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, _: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        fitting = self.fontMetrics().elidedText(self.words, self._elide, self.width() - _BESIDE_WORDS)
        # A lone & would underline the next letter.
        option.text = fitting.replace("&", "&&")
        with QStylePainter(self) as painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, option)
