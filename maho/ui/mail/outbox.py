"""Sends that are under way or didn't end well, and changes that wait for a server."""

from functools import partial
from typing import Final

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from helper.api.mail_page import Outbox, QueuedWork, UnfinishedSend
from maho.ui.mail.mailboxes import Mailboxes
from maho.ui.mail.placeholder import Placeholder
from maho.ui.mail.wording import correspondent, subject_of
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, Card, Item, Page, row
from maho.ui.widgets.notices import Status, Tone
from maho.ui.widgets.text import Text, counted, one_line

_STATES: Final[dict[str, tuple[str, Tone]]] = {
    "sending": ("Sending…", "info"),
    "failed": ("Not sent. Nothing went out, so it can be sent again.", "bad"),
    "unknown": (
        "It may or may not have gone out, so Maho will never send this draft again. Ask a recipient before"
        " you write again.",
        "warning",
    ),
}
_MOST_SHOWN: Final = 30


class OutboxPane(QStackedWidget):
    # With a Purpose and the draft's id.
    write_wanted = Signal(str, str)
    review_wanted = Signal(str)
    discard_wanted = Signal(str)

    def __init__(self, mailboxes: Mailboxes) -> None:
        super().__init__()
        self._mailboxes = mailboxes
        self._shown = Outbox([], [])
        self._page = Page()
        self._empty = Placeholder()
        advice = "Mail shows here while it is sent, or if that fails, and so do changes made offline."
        self._empty.say("mail/outbox", "Nothing is waiting", advice)
        self.addWidget(self._empty)
        self.addWidget(self._page)
        mailboxes.changed.connect(self._show)

    def _show(self) -> None:
        outbox = self._mailboxes.outbox
        if outbox == self._shown:
            return
        self._shown = outbox
        cards: list[Item] = [self._send_card(send) for send in outbox.sends[:_MOST_SHOWN]]
        if hidden := len(outbox.sends[_MOST_SHOWN:]):
            cards.append(Text(f"And {hidden:,} more, which are in Drafts.", "muted"))
        if outbox.queued:
            advice = Text(
                "Maho tells the server as soon as it can be reached. There is nothing to do.", "muted"
            )
            lines = map(self._queued_line, outbox.queued[:_MOST_SHOWN])
            cards.append(Card().fill(Text("Changes waiting for the server", "strong"), *lines, advice))
        # A button of the old page may be what led here.
        if old := self._page.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self._page.fill(Text("Outbox", "title"), *cards)
        self.setCurrentWidget(self._page if cards else self._empty)

    def _send_card(self, send: UnfinishedSend) -> Card:
        draft, status = send.draft, Status()
        status.say(*_STATES[send.state])
        items: list[Item] = [
            Text(subject_of(draft.subject), "strong"),
            Text(correspondent(draft), "muted"),
            status,
        ]
        if send.reason:
            items.append(Text(one_line(send.reason, 500), "muted"))
        discard = Button("Move to Trash", partial(self.discard_wanted.emit, draft.id))
        if send.state == "failed":
            edit = Button("Edit", partial(self.write_wanted.emit, "edit", draft.id))
            again = Button("Send again…", partial(self.review_wanted.emit, draft.id), "primary")
            items.append(row(again, edit, discard, STRETCH))
        elif send.state == "unknown":
            anew = Button("Write again", partial(self.write_wanted.emit, "write_again", draft.id))
            items.append(row(anew, discard, STRETCH))
        return Card().fill(*items)

    def _queued_line(self, work: QueuedWork) -> Text:
        account = self._mailboxes.name_of(work.account_id)
        return Text(f"{one_line(work.description)}: {counted(work.count, 'change')} in {account}")
