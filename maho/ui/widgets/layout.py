"""Rows, columns, stacks, cards and scrolling pages."""

from collections.abc import Iterable
from functools import partial
from typing import Final, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

# In a row or column, this takes up the spare room.
STRETCH: Final = None

Item = QWidget | QLayout | None
Box = TypeVar("Box", bound=QBoxLayout)
Key = TypeVar("Key")
Shown = TypeVar("Shown", bound=QWidget)


def row(*items: Item, spacing: int = 8, grow: Item = None) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, grow)


def column(*items: Item, spacing: int = 8, grow: Item = None) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, grow)


def _fill(box: Box, items: tuple[Item, ...], spacing: int, grow: Item) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def padded(box: Box, horizontal: int, vertical: int) -> Box:
    box.setContentsMargins(horizontal, vertical, horizontal, vertical)
    return box


def group(box: QLayout) -> QWidget:
    """Makes a layout something that can be hidden or disabled as one."""
    widget = QWidget()
    widget.setLayout(box)
    return widget


def stacked(*widgets: QWidget) -> QStackedWidget:
    """Shows one of them at a time, beginning with the first."""
    stack = QStackedWidget()
    for widget in widgets:
        stack.addWidget(widget)
    return stack


def footer(box: QLayout) -> QWidget:
    """The strip of buttons along the foot of a window or tab."""
    strip = QFrame()
    strip.setObjectName("footer")
    strip.setLayout(box)
    return strip


def scrolling(content: QWidget) -> QScrollArea:
    """It scrolls only where the content can't fit, and Tab passes over it."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def discard(widget: QWidget) -> None:
    """It goes from sight at once, and is deleted when its own handlers have returned."""
    widget.hide()
    widget.deleteLater()


def keep_only(widgets: dict[Key, Shown], keys: Iterable[Key]) -> None:
    """Deletes the others. A list that is updated in place disturbs no typing or click in its rows."""
    for gone in widgets.keys() - set(keys):
        discard(widgets.pop(gone))


class Divider(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)


class Card(QFrame):
    def fill(self, *items: Item) -> "Card":
        self.setLayout(padded(column(*items, spacing=12), 18, 16))
        return self


class Page(QScrollArea):
    """One column of a readable width, which scrolls."""

    def fill(self, *items: Item) -> None:
        content = group(column(*items, STRETCH, spacing=14))
        content.setMaximumWidth(700)
        margins = padded(row(content, grow=content), 28, 26)
        margins.addStretch(0)
        self.setWidget(group(margins))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def scroll_to(widget: QWidget) -> None:
    page = widget.parentWidget()
    while page and not isinstance(page, QScrollArea):
        page = page.parentWidget()
    if isinstance(page, QScrollArea):
        # Once the layouts have made room for it.
        QTimer.singleShot(50, widget, partial(page.ensureWidgetVisible, widget))
