"""Find in page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWebEngineCore import QWebEngineFindTextResult, QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QFrame

from maho.ui.theme import icon
from maho.ui.widgets.actions import bind
from maho.ui.widgets.controls import Field, IconButton, Tick
from maho.ui.widgets.keys import ENTER, keep_escape
from maho.ui.widgets.layout import padded, row
from maho.ui.widgets.text import Text

_Flag = QWebEnginePage.FindFlag


class FindBar(QFrame):
    def __init__(self, view: QWebEngineView) -> None:
        super().__init__()
        self._view = view
        self._field = Field("Find in page", "Find in page")
        self._field.setFixedWidth(260)
        self._case = Tick("Match case")
        self._count = Text(role="muted")
        handlers: dict[QAction, Callable[[], None]] = {
            QAction(icon("previous"), "Previous match", self): partial(self.step, backward=True),
            QAction(icon("down"), "Next match", self): self.step,
            QAction(icon("close"), "Close find", self): self._dismiss,
        }
        bind(handlers)
        previous, following, close = map(IconButton, handlers)
        items = (self._field, row(previous, following, spacing=0), self._case, self._count, close)
        self.setLayout(padded(row(*items, spacing=12, grow=self._count), 10, 5))
        self.hide()
        self._field.textEdited.connect(lambda: self.step())
        self._case.toggled.connect(lambda: self.step())
        view.page().findTextFinished.connect(self._show_count)
        view.page().loadStarted.connect(self._count.clear)

    def open(self) -> None:
        self.show()
        self._field.setFocus()
        self._field.selectAll()
        if self._field.text():
            self.step()

    def step(self, *, backward: bool = False) -> None:
        self.show()
        flags = _Flag.FindBackward if backward else _Flag(0)
        if self._case.isChecked():
            flags |= _Flag.FindCaseSensitively
        self._view.page().findText(self._field.text(), flags)
        if not self._field.text():
            self._count.clear()

    def event(self, event: QEvent) -> bool:
        return keep_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() in ENTER:
            self.step(backward=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def _dismiss(self) -> None:
        self._view.page().findText("")
        self._view.setFocus()
        self.hide()

    def _show_count(self, result: QWebEngineFindTextResult) -> None:
        if self._field.text():
            total = result.numberOfMatches()
            self._count.setText(f"{result.activeMatch():,} of {total:,}" if total else "No matches")
