"""Widgets for text of any size, from anyone."""

from typing import Final

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from maho.ui.widgets.controls import Button
from maho.ui.widgets.filling import Filler
from maho.ui.widgets.layout import column, row
from maho.ui.widgets.reveal import excerpt, reveal_line, reveal_text
from maho.ui.widgets.text import Role, Text, Wrapped

# More than any address that a server accepts.
ADDRESS_CHARS: Final = 320
_REVEALED_AT_ONCE: Final = 20_000


class Reader(QPlainTextEdit):
    """The whole of a text. A long one fills in while the window stays responsive."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        starts = range(0, len(text), _REVEALED_AT_ONCE)
        Filler(self).add(reveal_text(text[start : start + _REVEALED_AT_ONCE]) for start in starts)

    def sizeHint(self) -> QSize:
        return self.minimumSize()


class _Shortened(QWidget):
    def __init__(self, text: str, start: Text) -> None:
        super().__init__()
        self._text = text
        self._button = Button("Show all", self._show_all, "link")
        self._column = column(row(start, self._button, grow=start), spacing=2)
        self.setLayout(self._column)

    def _show_all(self) -> None:
        reader = Reader("The whole text", self._text)
        reader.setFixedHeight(110)
        self._button.hide()
        self._column.addWidget(reader)


def value(text: str, role: Role = "", most: int = 160) -> QWidget:
    """One field. If it is long, its start, how much more there is, and a way to see that."""
    start = Wrapped(excerpt(text, most), role)
    is_whole = len(text) <= most and start.text() == reveal_line(text)
    return start if is_whole else _Shortened(text, start)


def address(text: str) -> QWidget:
    if len(text) > ADDRESS_CHARS:
        return value(text, "strong", ADDRESS_CHARS)
    return Wrapped(reveal_line(text), "strong")


def name_and_address(sender: str) -> tuple[str, str]:
    """Of `Name <address>`. A name may imitate that form, but the real address comes last."""
    name, bracket, rest = sender.rpartition("<")
    return (name.strip(), rest[:-1]) if bracket and rest.endswith(">") else ("", sender)
