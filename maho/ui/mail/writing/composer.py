"""A tab in which a letter is written."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal

from helper.api.errors import MailError
from helper.api.letters import DRAFT_GONE, ListSenders
from maho.supervisor.states import State
from maho.ui.browser.tab import Tab, TabState
from maho.ui.crossing import CoreLink
from maho.ui.mail.writing.enclosures import Enclosures
from maho.ui.mail.writing.form import LetterForm
from maho.ui.mail.writing.writing import Writing
from maho.ui.theme import icon
from maho.ui.widgets.actions import bind, command
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column, footer, padded, row
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.polling import Follower
from maho.ui.widgets.text import Text

_KEEP_WITHIN_MS: Final = 500
_CANNOT_SEND: Final = (
    "To send this, turn Mail on and add an account in Settings. Your text is kept meanwhile."
)


class Composer(Tab):
    """It never waits for the helper itself, so it can be closed at any moment."""

    save_wanted = Signal()
    send_wanted = Signal()
    discarded = Signal()
    released = Signal()

    def __init__(self, link: CoreLink, writing: Writing, warnings: list[str]) -> None:
        super().__init__()
        self.writing = writing
        self._link = link
        self._form = LetterForm(link, writing.letter)
        self._enclosures = Enclosures(writing)
        self._status = Text(role="muted")
        self._as_new = Button("Keep as a new mail", self._detach, "link")
        self._problem = Notice(self._as_new, bar=True)
        self._no_account = Notice(bar=True)
        self._question = Notice(
            Button("Discard it", self.discarded.emit, "danger"),
            Button("Keep writing", self._keep_writing),
            bar=True,
        )
        actions = {
            command(self, "Send", "Ctrl+Return", "Ctrl+Enter"): self._send,
            command(self, "Save draft", "Ctrl+S"): self._save,
            command(self, "Attach…", "Ctrl+Shift+F"): self._enclosures.choose,
            command(self, "Discard"): self._ask_to_discard,
        }
        bind(actions)
        send, save, attach, discard = buttons = [Button(one.text(), one.trigger) for one in actions]
        for button, action in zip(buttons, actions, strict=True):
            button.setToolTip(action.toolTip())
        send.setProperty("role", "primary")
        tools = row(
            send, attach, self._form.markdown, self._status, save, discard, grow=self._status, spacing=10
        )
        self._footer = footer(padded(tools, 20, 10))
        bars = (self._no_account, self._problem)
        parts = (*bars, self._form, self._enclosures, self._question, self._footer)
        self.setLayout(column(*parts, spacing=0, grow=self._form))
        self.setFocusProxy(self._form)
        self._as_new.hide()
        self._problem.say(" ".join(warnings), "warning")

        # What the fields make of the letter, such as plain spaces for hard ones, is no change by the person.
        self._settle(lambda: None)
        self._keeping = QTimer(self, singleShot=True, interval=_KEEP_WITHIN_MS)
        self._keeping.timeout.connect(self._keep)
        self._form.edited.connect(self._edited)
        self._enclosures.edited.connect(self._edited)
        self._enclosures.refused.connect(self.report)
        self._form.editor.files_dropped.connect(self._enclosures.add)
        self._follower = Follower(link, self, self._list_senders)
        link.changed.connect(self._follower.refresh)

    @property
    def state(self) -> TabState:
        return TabState(self._form.subject or "New mail", icon("mail/write"))

    def release(self) -> None:
        self._take()
        self._keeping.stop()
        self.hide()
        self.released.emit()
        self.deleteLater()

    def report(self, problem: str) -> None:
        self._set_sending(False)
        self._status.clear()
        self._as_new.setVisible(problem == DRAFT_GONE)
        self._problem.say(problem)

    def report_saved(self) -> None:
        self._status.setText("" if self.writing.is_unsaved else "Saved in Drafts")

    def _save(self) -> None:
        self._begin("Saving…")
        self.save_wanted.emit()

    def _send(self) -> None:
        self._take()
        letter = self.writing.letter
        if not (letter.to + letter.cc + letter.bcc).strip(" ,;"):
            self.report("Say who it is for, under To.")
            self._form.to.setFocus()
        else:
            self._begin("Sending…")
            self._set_sending(True)
            self.send_wanted.emit()

    def _begin(self, status: str) -> None:
        self._keep()
        self._problem.clear()
        self._status.setText(status)

    def _set_sending(self, sending: bool) -> None:
        was_sending = not self._form.isEnabled()
        for part in (self._form, self._enclosures, self._footer):
            part.setEnabled(not sending)
        for action in self.actions():
            action.setEnabled(not sending)
        if was_sending and self.isVisible():
            self._form.setFocus()

    def _ask_to_discard(self) -> None:
        self._take()
        if self.writing.is_unsaved:
            self._question.say("What you wrote will be lost.", "warning")
            self._question.findChildren(Button)[-1].setFocus()
        else:
            self.discarded.emit()

    def _keep_writing(self) -> None:
        self._form.editor.setFocus()
        self._question.clear()

    def _detach(self) -> None:
        self.writing.letter = replace(self.writing.letter, draft_id="")
        self._save()

    def _edited(self) -> None:
        self._status.clear()
        self.changed.emit()
        if not self._keeping.isActive():
            self._keeping.start()

    def _take(self) -> None:
        self.writing.letter = self._form.written_on(self.writing.letter)

    def _keep(self) -> None:
        self._take()
        self.writing.keep()

    def _settle(self, change: Callable[[], object]) -> None:
        """For a change that isn't the person's, and so leaves a letter with nothing to save as it was."""
        untouched = not self.writing.is_unsaved
        change()
        self._take()
        if untouched:
            self.writing.safe = self.writing.letter

    async def _list_senders(self) -> None:
        senders = []
        with suppress(MailError):
            senders = (await self._link.ask(ListSenders())).senders
        starting = self._link.conditions.helper is State.STARTING
        self._no_account.say("" if senders or starting else _CANNOT_SEND, "info")
        if self._form.isEnabled():
            self._take()
            self._settle(lambda: self._form.offer(senders))
