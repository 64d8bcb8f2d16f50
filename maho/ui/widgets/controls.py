"""Buttons, fields and switches, each with an accessible name."""

from collections.abc import Callable, Iterable
from typing import Final, Literal

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QToolButton,
    QWidget,
)

from maho.ui.widgets.layout import column, group
from maho.ui.widgets.text import Text, no_mnemonic

_TRACK: Final = QSize(38, 22)


class Button(QPushButton):
    def __init__(
        self, label: str, on_click: Callable[[], object], role: Literal["", "primary", "danger", "link"] = ""
    ) -> None:
        super().__init__(label)
        self.setProperty("role", role)
        # Enter presses it too, and a click doesn't take the keyboard from a field.
        self.setAutoDefault(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: on_click())


class IconButton(QToolButton):
    def __init__(self, action: QAction) -> None:
        super().__init__()
        self.setDefaultAction(action)
        self.setIconSize(QSize(20, 20))


class Field(QLineEdit):
    def __init__(self, name: str, hint: str = "", *, secret: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        if secret:
            self.setEchoMode(QLineEdit.EchoMode.Password)

    @property
    def value(self) -> str:
        return self.text().strip()


class NumberBox(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a page must not change what passes under the pointer.
        event.ignore()


class Choice(QComboBox):
    def __init__(self, name: str, options: Iterable[str], width: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.addItems(list(options))
        self.setFixedWidth(width)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def labelled(control: QWidget, label: str = "") -> QWidget:
    """The control under its label, which by default is its accessible name."""
    return group(column(Text(label or control.accessibleName(), "muted"), control, spacing=4))


class Progress(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTextVisible(False)

    def show_share(self, done: int, total: int) -> None:
        """With no total, it shows only that work goes on."""
        # In thousandths, as Qt's 32 bits can't hold the size of a large archive.
        self.setMaximum(1000 if total else 0)
        self.setValue(min(1000, 1000 * done // total) if total else 0)


class _RowBox(QCheckBox):
    """A check box that takes a click anywhere in its row."""

    def __init__(self, label: str) -> None:
        super().__init__(no_mnemonic(label))
        self.setAccessibleName(label)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)


class Tick(_RowBox):
    """The style sheet draws it."""


class Switch(_RowBox):
    """A check box drawn as a label with a toggle at its far end."""

    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(super().sizeHint().width() + 2 * _TRACK.width(), _TRACK.height() + 8)

    def paintEvent(self, _: QPaintEvent) -> None:
        palette = self.palette()
        track = QRectF(QPointF(), _TRACK)
        track.moveCenter(QPointF(self.width() - _TRACK.width() / 2 - 4, self.height() / 2))
        radius = track.height() / 2
        knob = QPointF(
            track.right() - radius if self.isChecked() else track.left() + radius, track.center().y()
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.accessibleName())
            if self.hasFocus():
                painter.setPen(QPen(palette.accent(), 2))
                painter.drawRoundedRect(track.adjusted(-3, -3, 3, 3), radius + 3, radius + 3)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.accent() if self.isChecked() else palette.placeholderText())
            painter.drawRoundedRect(track, radius, radius)
            painter.setBrush(palette.base())
            painter.drawEllipse(knob, radius - 3, radius - 3)
