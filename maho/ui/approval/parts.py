"""What previews are built from."""

from collections.abc import Iterable
from typing import Final

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QLayout, QScrollArea, QWidget

from maho.ui.widgets.layout import STRETCH, Item, column, group, row
from maho.ui.widgets.notices import Tag, scroll_hint
from maho.ui.widgets.text import Text
from maho.ui.widgets.untrusted import address, value

_LABEL_WIDTH: Final = 68
_TOP: Final = Qt.AlignmentFlag.AlignTop


class PreviewWidget(QWidget):
    # In Maho's words alone: "Approve" + this is the window's title.
    title = ""
    # Counts of whatever might be scrolled out of sight. They stay under the title.
    summary = ""

    def unticked(self) -> list[int]:
        return []


class Bounded(QScrollArea):
    """As tall as its rows up to a limit, past which it scrolls, so that it pushes nothing away."""

    def __init__(self, rows: Iterable[Item], most: int) -> None:
        super().__init__()
        self._most = most
        self._rows = group(column(*rows, spacing=6))
        self.setWidget(self._rows)
        self._rows.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().viewportEvent(event)

    def _fit(self) -> None:
        self.setFixedHeight(min(self._most, self._rows.heightForWidth(self.width())))


def section(heading: str, area: QAbstractScrollArea, *tags: Tag) -> QLayout:
    """The heading says how much the area holds."""
    title = Text(heading, "muted")
    title.setWordWrap(False)
    title.setMinimumHeight(20)
    return column(row(title, *tags, STRETCH, scroll_hint(area)), area, spacing=4, grow=area)


def field(label: str, *contents: Item) -> QLayout:
    name = Text(label, "muted")
    name.setFixedWidth(_LABEL_WIDTH)
    name.setAlignment(_TOP)
    content = column(*contents, spacing=2)
    return row(name, content, grow=content)


def person(name: str, email: str, *tags: Tag) -> QLayout:
    """The address comes first, in an element of its own."""
    if not email.isascii():
        tags = (*tags, Tag("Unusual letters"))
    parts = [address(email), *([value(name, "muted", 50)] if name else []), *tags]
    if len(email) + len(name) > 64:
        return column(row(parts[0], *tags, grow=parts[0]), *parts[1 : 1 + bool(name)], spacing=2)
    line = row(*parts, spacing=10)
    line.addStretch(0)
    return line
