"""What a person with only a keyboard or a screen reader needs of every control."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
)


def barriers(root):
    """The controls shown under `root` that have no name, or that Tab skips: `assert not barriers(window)`."""
    shown = [widget for widget in root.findChildren(QWidget) if widget.isVisible() and not _is_part(widget)]
    controls = [widget for widget in shown if isinstance(widget, _CONTROLS)]
    assert controls, "There is no control to check."
    meters = [widget for widget in shown if isinstance(widget, QProgressBar)]
    return [f"{_place(widget)} has no name" for widget in controls + meters if not _name(widget)] + [
        f"Tab skips {_place(widget)} {_name(widget)!r}"
        for widget in controls
        if not widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]


def _is_part(widget):
    """Qt builds some controls from others, such as a spin box's field or a tab's close button."""
    return isinstance(widget, QHeaderView) or isinstance(widget.parentWidget(), _CONTROLS)


def _name(widget):
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def _place(widget):
    return f"{type(widget.parentWidget()).__name__} > {type(widget).__name__}"
