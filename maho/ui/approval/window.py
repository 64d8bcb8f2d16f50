"""One prompt's window. It is never used for another."""

import math
import time
from typing import Final, assert_never

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from helper.api import previews
from maho.agents.approvals import Prompt, is_word
from maho.ui.approval.changes import ChangesView
from maho.ui.approval.keyboard import KeyboardGate
from maho.ui.approval.message import MessageView
from maho.ui.approval.parts import PreviewWidget, field
from maho.ui.approval.plain import AccountView, FilesView, FolderView, ImpossibleView
from maho.ui.widgets.controls import Button, Field
from maho.ui.widgets.filling import when_filled
from maho.ui.widgets.keys import ENTER
from maho.ui.widgets.layout import STRETCH, column, footer, padded, row, scrolling
from maho.ui.widgets.notices import scroll_hint
from maho.ui.widgets.reveal import excerpt
from maho.ui.widgets.text import Text
from maho.ui.widgets.untrusted import value

_SIZES: Final = {
    previews.MessagePreview: (760, 800),
    previews.ChangesPreview: (940, 740),
    previews.FilesPreview: (680, 560),
}
_WORD_CHARS: Final = 40
_SMALL: Final = (640, 400)


class PromptWindow(QWidget):
    # The word as typed, and the unticked rows.
    approved = Signal(str, list)
    rejected = Signal()
    all_rejected = Signal()

    def __init__(self, prompt: Prompt) -> None:
        # Staying on top brings it to the front. Raising it would take the keyboard on macOS.
        super().__init__(None, Qt.WindowType.Window | Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.prompt = prompt
        self._preview = _preview_of(prompt)
        self.setWindowTitle(f"Approve {self._preview.title}")
        self._is_all_shown = False
        self._instruction = Text("The text is still loading…", "strong")
        self._countdown = Text(role="muted")
        self._waiting = Text(role="muted")
        self._word = Field("Approval word")
        self._approve = Button("Approve", self._submit, "primary")
        self._reject_all = Button("Reject all", self.all_rejected.emit)
        self._lay_out()

        self.setFocus()
        self.winId()
        self._gate = KeyboardGate(self.windowHandle())
        self._gate.changed.connect(self._follow_gate)
        self._word.textChanged.connect(self._offer_approval)
        self._follow_gate()
        when_filled(self._preview, self._ask_for_word)
        clock = QTimer(self, interval=250)
        clock.timeout.connect(self._tick)
        clock.start()
        self._tick()

    def show_waiting(self, others: int) -> None:
        self._waiting.setText(f"{others} more waiting" if others else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._submit()
        elif event.key() == Qt.Key.Key_Escape:
            self.close()

    def closeEvent(self, _: QCloseEvent) -> None:
        self.rejected.emit()

    def _lay_out(self) -> None:
        # Whatever the preview needs, it gets only the room between the heading and the word.
        middle = scrolling(self._preview)
        self._preview.setContentsMargins(20, 0, 20, 12)
        title = Text(self.windowTitle(), "title")
        caller = value(f"A program that calls itself “{excerpt(self.prompt.caller, 60)}”", most=200)
        heading = column(row(title, scroll_hint(middle), grow=title), field("Asked by", caller), spacing=4)
        if self._preview.summary:
            heading.addLayout(field("Holds", Text(self._preview.summary)))

        for label in (self._instruction, self._countdown, self._waiting):
            label.setWordWrap(False)
        buttons = (self._approve, Button("Reject", self.close), self._reject_all)
        status = row(self._instruction, STRETCH, self._waiting, self._countdown, spacing=16)
        foot = footer(padded(column(status, row(self._word, *buttons)), 20, 14))
        self.setLayout(column(padded(heading, 20, 14), middle, foot, spacing=0, grow=middle))

        room = self.screen().availableGeometry()
        width, height = _SIZES.get(type(self.prompt.preview), _SMALL)
        self.setMinimumSize(min(560, room.width()), min(320, room.height()))
        self.resize(min(width, room.width() - 20), min(height, room.height() - 60))

    def _follow_gate(self) -> None:
        # No room empties it, and stops input methods, pasting and dropping, which send no keys.
        self._word.setMaxLength(_WORD_CHARS if self._gate.is_open else 0)
        self._word.setPlaceholderText("" if self._gate.is_chosen else "Click here first")
        if self._gate.is_chosen:
            self._word.setFocus()
        self._offer_approval()

    def _ask_for_word(self) -> None:
        self._is_all_shown = True
        self._instruction.setText(f"Type “{self.prompt.word}” to approve")
        self._offer_approval()

    def _offer_approval(self) -> None:
        self._approve.setEnabled(self._is_all_shown and is_word(self._word.text(), self.prompt.word))

    def _submit(self) -> None:
        if self._approve.isEnabled():
            self.approved.emit(self._word.text(), self._preview.unticked())

    def _tick(self) -> None:
        minutes, seconds = divmod(max(0, math.ceil(self.prompt.deadline - time.monotonic())), 60)
        self._countdown.setText(f"{minutes}:{seconds:02} left")


def _preview_of(prompt: Prompt) -> PreviewWidget:
    match preview := prompt.preview:
        case previews.MessagePreview():
            return MessageView(preview)
        case previews.ChangesPreview():
            return ChangesView(preview, prompt.word)
        case previews.FolderPreview():
            return FolderView(preview)
        case previews.FilesPreview():
            return FilesView(preview)
        case previews.AccountPreview():
            return AccountView(preview)
        case previews.ImpossiblePreview():
            return ImpossibleView(preview)
        case _:
            assert_never(preview)
