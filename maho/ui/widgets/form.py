"""A form that asks the helper for something, and keeps what was typed if that fails."""

import asyncio

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from helper.api.errors import MailError
from maho.errors import MahoError
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Button, Progress
from maho.ui.widgets.keys import ENTER, holds_keyboard
from maho.ui.widgets.layout import STRETCH, Item, column, group, row, scroll_to
from maho.ui.widgets.notices import Notice, Tone


class Form(QWidget):
    """Enter submits and Esc cancels. Subclasses call `fill`, and do their work in `perform`."""

    # What to tell the person, which may be "", and in which tone. The form has hidden and emptied itself.
    finished = Signal(str, str)

    def __init__(self, link: CoreLink, action: str, *, dangerous: bool = False) -> None:
        super().__init__()
        self._link = link
        self._task: asyncio.Task[None] | None = None
        self._submit = Button(action, self.submit, "danger" if dangerous else "primary")
        self._cancel = Button("Cancel", self.cancel)
        self._error = Notice()
        self.progress = Progress(action)
        self.hide()

    async def perform(self) -> tuple[str, Tone]:
        """Returns what to tell the person, or raises MailError or MahoError."""
        raise NotImplementedError

    def fill(self, *items: Item, first: QWidget | None = None, live: QWidget | None = None) -> None:
        """`live` goes below the items, and stays usable while the form works."""
        self._fields = group(column(*items, spacing=12))
        self._first = first or self._cancel
        buttons = row(STRETCH, self._cancel, self._submit)
        below = [live] if live else []
        self.setLayout(column(self._fields, *below, self._error, self.progress, buttons, spacing=12))
        self.progress.hide()

    def open(self, opener: QWidget) -> None:
        """The keyboard goes back to `opener` afterwards, unless the person has taken it elsewhere."""
        self._opener = opener
        self.show()
        self._first.setFocus()
        # As much of the form as fits.
        scroll_to(self._submit)
        scroll_to(self._first)

    def submit(self) -> None:
        if self._task is None:
            focused = self.focusWidget() or self._first
            self._error.clear()
            # Not Cancel, which a second Enter would press.
            self.setFocus()
            self.progress.show_share(0, 0)
            task = self._link.spawn(self._run(focused))
            self.destroyed.connect(lambda: task.cancel())
            self._set_task(task)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._finish(self.said_on_cancel() if self._task else "", "info")

    def said_on_cancel(self) -> str:
        """What to tell the person who cancels work that has begun."""
        return ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.submit()
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()
        else:
            super().keyPressEvent(event)

    async def _run(self, focused: QWidget) -> None:
        try:
            self._finish(*await self.perform())
        except (MailError, MahoError) as error:
            self._set_task(None)
            self._error.say(str(error))
            if self.hasFocus():
                focused.setFocus()
            scroll_to(self._submit)

    def _finish(self, message: str, tone: Tone) -> None:
        had_focus = holds_keyboard(self)
        self._set_task(None)
        self._error.clear()
        for field in self.findChildren(QLineEdit):
            # Unlike clear(), this empties the undo history too.
            field.setText("")
        self.hide()
        self.finished.emit(message, tone)
        # It is still hidden if another form has followed this one.
        if had_focus and self._opener.isVisible():
            self._opener.setFocus()

    def _set_task(self, task: asyncio.Task[None] | None) -> None:
        self._task = task
        self._fields.setEnabled(task is None)
        self._submit.setEnabled(task is None)
        self.progress.setVisible(task is not None)
