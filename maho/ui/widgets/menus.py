"""Menus that are built as they open. Qt's own menu buttons would run a nested event loop."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from maho.ui.theme import icon
from maho.ui.widgets.actions import bind
from maho.ui.widgets.controls import IconButton
from maho.ui.widgets.text import no_mnemonic

# A command, a label with what choosing it does, or None for a line.
Entry = QAction | tuple[str, Callable[[], object]] | None


def pop_up(owner: QWidget, at: QPoint, entries: Iterable[Entry]) -> None:
    """`at` is in the owner's coordinates."""
    _build(owner, entries).popup(owner.mapToGlobal(at))


def drop_down(button: QWidget, entries: Iterable[Entry]) -> None:
    """Below a button at the window's right edge."""
    menu = _build(button, entries)
    menu.popup(button.mapToGlobal(QPoint(button.width() - menu.sizeHint().width(), button.height())))


def menu_button(owner: QWidget, name: str, picture: str, entries: Sequence[Entry]) -> IconButton:
    button = IconButton(QAction(icon(picture), name, owner))
    button.clicked.connect(lambda: drop_down(button, entries))
    return button


def _build(owner: QWidget, entries: Iterable[Entry]) -> QMenu:
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QAction):
            menu.addAction(entry)
        else:
            label, handler = entry
            bind({menu.addAction(no_mnemonic(label)): handler})
    return menu
