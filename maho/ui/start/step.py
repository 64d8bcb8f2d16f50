"""One step of the guide."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from maho.ui.theme import icon, restyle
from maho.ui.widgets.controls import Button
from maho.ui.widgets.keys import chain_tab_stops, holds_keyboard, tab_stops
from maho.ui.widgets.layout import Card, column, row, scroll_to
from maho.ui.widgets.text import Text

Stage = Literal["done", "next", "later"]


class Step(Card):
    """Its title opens and closes it. Its body is made when it first opens, so the window needn't wait."""

    def __init__(
        self, number: int, title: str, make_body: Callable[[], QWidget], *, stays_open: bool = False
    ) -> None:
        super().__init__()
        self._number = number
        self._make_body = make_body
        self._stays_open = stays_open
        self._stage: Stage | None = None
        self._body: QWidget | None = None
        self._mark = QLabel()
        self._mark.setObjectName("mark")
        self._mark.setFixedSize(26, 26)
        self._mark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._title = Button(title, lambda: self._open(not self._is_open))
        self._title.setObjectName("step")
        self._title.setCursor(Qt.CursorShape.PointingHandCursor)
        self._note = Text(role="muted")
        self._note.setWordWrap(False)
        self._parts = column(
            row(self._mark, self._title, self._note, spacing=12, grow=self._title), spacing=14
        )
        self.fill(self._parts)

    def show_stage(self, stage: Stage, note: str) -> None:
        self._note.setText(note)
        self._title.setAccessibleDescription(note)
        before, self._stage = self._stage, stage
        if stage == before:
            return
        self._title.setAccessibleName(f"Step {self._number}, {stage}: {self._title.text()}")
        restyle(self._mark, "stage", stage)
        if stage == "done":
            self._mark.setPixmap(icon("tick-white").pixmap(16))
        else:
            self._mark.setNum(self._number)
        self._open(stage == "next" or (self._stays_open and stage == "done" and self._is_open))
        if before and stage == "next":
            scroll_to(self)

    @property
    def _is_open(self) -> bool:
        return self._body is not None and not self._body.isHidden()

    def _open(self, opened: bool) -> None:
        if opened and self._body is None:
            self._body = self._make_body()
            self._parts.addWidget(self._body)
            chain_tab_stops(tab_stops(self))
        if self._body:
            if not opened and holds_keyboard(self._body):
                self._title.setFocus()
            self._body.setVisible(opened)
