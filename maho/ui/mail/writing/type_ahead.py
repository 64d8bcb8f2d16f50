"""Holds the keyboard while a composer is on its way. The first words would else be taken for commands."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from maho.ui.widgets.controls import Field
from maho.ui.widgets.keys import holds_keyboard


class TypeAhead(Field):
    """It takes no room, and Tab never leads to it."""

    def __init__(self, page: QWidget) -> None:
        super().__init__("Opening the composer")
        self._page = page
        self.setParent(page)
        self.setFixedSize(0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()

    def begin(self) -> None:
        if self.isHidden():
            self.clear()
            self.show()
        self.setFocus()

    def finish(self) -> None:
        if holds_keyboard(self):
            self._page.setFocus()
        self.hide()

    def hand_to(self, tab: QWidget) -> None:
        if self.text() and (field := tab.focusWidget()):
            plain = Qt.KeyboardModifier.NoModifier
            QApplication.sendEvent(field, QKeyEvent(QEvent.Type.KeyPress, 0, plain, self.text()))
