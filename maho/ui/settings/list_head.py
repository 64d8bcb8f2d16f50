"""The top of a list in Settings: its title, the buttons that add to it, their forms, and what came of one."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from maho.ui.widgets.controls import Button
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import Card, column, group, row, scroll_to
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.text import Text


class ListHead(QWidget):
    form_opened = Signal()
    # The list may have changed.
    reported = Signal()

    def __init__(self, title: str, buttons: Sequence[Button], forms: Sequence[Form]) -> None:
        super().__init__()
        self.buttons = group(row(*buttons))
        self._opener = buttons[-1]
        self._next: Form | None = None
        self._outcome = Notice()
        self._card = Card().fill(*forms)
        heading = Text(title, "heading")
        # It keeps its height while the buttons are hidden.
        heading.setMinimumHeight(self.buttons.sizeHint().height() + 8)
        self.setLayout(
            column(row(heading, self.buttons, grow=heading), self._outcome, self._card, spacing=10)
        )
        self._card.hide()
        for form in forms:
            form.finished.connect(self._form_finished)

    def open(self, form: Form) -> None:
        self._outcome.clear()
        self.form_opened.emit()
        self._card.show()
        form.open(self._opener)
        self.buttons.hide()

    def follow_with(self, form: Form) -> None:
        """It opens when the open one has finished."""
        self._next = form

    def report(self, message: str, tone: Tone) -> None:
        self._outcome.say(message, tone)
        if message:
            scroll_to(self._outcome)
        self.reported.emit()

    def _form_finished(self, message: str, tone: Tone) -> None:
        following, self._next = self._next, None
        if following:
            self.open(following)
        else:
            self._card.hide()
            self.buttons.show()
            self.report(message, tone)
