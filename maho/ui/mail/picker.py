"""A choice that narrows as the person types: a folder, a label, a sender."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final, NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QGraphicsDropShadowEffect, QListWidget, QListWidgetItem, QWidget

from maho.ui.theme import icon
from maho.ui.widgets.controls import Field
from maho.ui.widgets.keys import ENTER, holds_keyboard
from maho.ui.widgets.layout import Card, discard
from maho.ui.widgets.text import Text, one_line

_MOST_SHOWN: Final = 200
_SHADE: Final = QColor(0, 0, 0, 90)


class Option(NamedTuple):
    text: str
    picture: str
    choose: Callable[[], object]


def matching(options: Iterable[Option], typed: str) -> list[Option]:
    """Those that start with it come first, since Enter takes the first."""
    wanted = typed.casefold()
    found = [option for option in options if wanted in option.text.casefold()]
    return sorted(found, key=lambda option: not option.text.casefold().startswith(wanted))


class Picker(Card):
    """It floats over `page`. The keyboard stays in its field, and it closes when that is left."""

    def __init__(self, page: QWidget, title: str, hint: str, options: Callable[[str], list[Option]]) -> None:
        super().__init__(page)
        self._options_for = options
        self._options: list[Option] = []
        self._opener = page.focusWidget() or page
        self._field = Field(title, hint)
        self._list = QListWidget()
        self._list.setAccessibleName("Choices")
        self._list.setFocusProxy(self._field)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._no_match = Text("Nothing matches. Try fewer letters, or press Esc.", "muted")
        self.fill(Text(title, "heading"), self._field, self._no_match, self._list)
        self._field.textChanged.connect(self._narrow)
        self._field.installEventFilter(self)
        self._list.itemClicked.connect(self._choose)
        self.setGraphicsEffect(
            QGraphicsDropShadowEffect(self, blurRadius=32, offset=QPointF(0, 8), color=_SHADE)
        )
        width = min(420, page.width() - 24)
        self.setGeometry((page.width() - width) // 2, 48, width, min(340, page.height() - 60))
        self.show()
        self._narrow()
        self._field.setFocus()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not holds_keyboard(self._field):
            discard(self)
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._choose()
        elif event.key() == Qt.Key.Key_Escape:
            self._opener.setFocus()
            discard(self)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._options:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._list.setCurrentRow((self._list.currentRow() + step) % len(self._options))

    def _narrow(self) -> None:
        self._options = list(islice(self._options_for(self._field.value), _MOST_SHOWN))
        self._list.clear()
        for option in self._options:
            self._list.addItem(QListWidgetItem(icon(option.picture), one_line(option.text)))
        self._list.setCurrentRow(0)
        self._no_match.setVisible(bool(self._field.value) and not self._options)

    def _choose(self) -> None:
        if self._options:
            option = self._options[self._list.currentRow()]
            self._opener.setFocus()
            discard(self)
            option.choose()
