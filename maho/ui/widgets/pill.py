"""A toolbar button with words on it."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyle, QStyleOptionButton

from maho.ui.theme import icon, restyle
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Tone
from maho.ui.widgets.text import no_mnemonic

# The icon and the padding.
_BESIDE_WORDS: Final = 48
_ICON_ALONE: Final = 38
# In a narrower window, the address needs the room more than a pill's words do.
_ROOMY: Final = 900


class Pill(Button):
    """It gives way to the room that there is, so that it never resizes the toolbar or the page."""

    def __init__(
        self,
        on_click: Callable[[], object],
        widest: int,
        elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> None:
        super().__init__("", on_click)
        self._words = ""
        self._elide = elide
        self.setIconSize(QSize(18, 18))
        self.setMaximumSize(widest, 32)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Ignored)

    @property
    def has_room(self) -> bool:
        return self.window().width() >= _ROOMY

    def say(self, words: str, picture: str, tone: Tone) -> None:
        self._words = words
        self.setIcon(icon(picture))
        restyle(self, "tone", tone)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        words = self.fontMetrics().horizontalAdvance(self._words)
        return QSize(words + _BESIDE_WORDS + 2 if words else _ICON_ALONE, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, _: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        fitting = self.fontMetrics().elidedText(self._words, self._elide, self.width() - _BESIDE_WORDS)
        option.text = fitting and " " + no_mnemonic(fitting)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
