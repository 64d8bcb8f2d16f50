"""Where keys go: those that a widget wants for itself, and Tab."""

from itertools import pairwise
from typing import Final

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

ENTER: Final = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def keep_escape(event: QEvent) -> bool:
    """For a widget's `event`: Esc then reaches it even while the window has Esc as a shortcut."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    if event.key() == Qt.Key.Key_Escape:
        event.accept()
    return event.key() == Qt.Key.Key_Escape


def holds_keyboard(widget: QWidget) -> bool:
    """It or something in it does, or would if its window were active."""
    focused = widget.window().focusWidget()
    return focused is not None and widget.isAncestorOf(focused)


def tab_stops(container: QWidget) -> list[QWidget]:
    """In the order in which Tab reaches them."""
    window = container.window()
    stops, widget = [], window.nextInFocusChain()
    while widget and widget is not window:
        if container.isAncestorOf(widget) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(widget)
        widget = widget.nextInFocusChain()
    return stops


def chain_tab_stops(stops: list[QWidget]) -> None:
    """Qt has Tab reach a widget that is added late only after all the window's others."""
    for before, after in pairwise(stops):
        QWidget.setTabOrder(before, after)
