"""The open mail: what can be done with it, its head, its thread and its content."""

from contextlib import suppress
from functools import partial
from typing import Final

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from helper.api.errors import MailError
from helper.api.mail_page import GetStanding, ListedMail, MailStanding, Scope, ShowMail
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes, Ids
from maho.ui.mail.commands import MailCommands
from maho.ui.mail.listing.rows import ThreadRowPainter
from maho.ui.mail.listing.view import MailList
from maho.ui.mail.placeholder import Placeholder
from maho.ui.mail.reading.content import Content
from maho.ui.mail.reading.envelope import Envelope
from maho.ui.widgets.controls import Button, IconButton
from maho.ui.widgets.keys import holds_keyboard
from maho.ui.widgets.layout import STRETCH, Divider, column, discard, group, padded, row, scrolling, stacked
from maho.ui.widgets.menus import menu_button
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.polling import Follower
from maho.ui.widgets.reveal import reveal_line
from maho.ui.widgets.text import Text, counted, one_line
from maho.ui.widgets.work import Latest

# Until then the mail before stays, so that stepping through a list doesn't flicker.
_PATIENCE_MS: Final = 150
# The part of the reader's height that a thread may take.
_THREAD_SHARE: Final = 0.2


class MailReader(QFrame):
    # Another mail is open, or none, or its flags or labels have changed.
    changed = Signal()
    # With its ListedMail, once it is on screen.
    opened = Signal(object)
    review_wanted = Signal()

    def __init__(self, link: CoreLink, commands: MailCommands, changes: Changes) -> None:
        super().__init__()
        self.standing: MailStanding | None = None
        # It was chosen in the thread, and so may not be the list's selection.
        self.is_from_thread = False
        # No mail is open or opening.
        self.is_idle = True
        self.content = Content(link, commands, changes)
        self.back = IconButton(commands.back)
        self._link = link
        self._opening = Latest(link, partial(self.show_nothing, "This mail can't be shown"))
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._slow.timeout.connect(
            lambda: self._show_instead("Opening…", "A large mail is downloaded first.")
        )
        self._head = column()
        self._labels = Text(role="muted")
        self._thread = MailList(link, "Thread", ThreadRowPainter)
        self._thread_box = group(column(Divider(), self._thread, spacing=6))
        self._draft = Notice(
            Button("Edit", commands.edit.trigger),
            Button("Review and send…", self.review_wanted.emit),
            bar=True,
        )
        head = padded(column(self._head, padded(row(self._labels), 20, 0), self._thread_box, spacing=6), 0, 8)
        # In a small window a long head scrolls, where squeezing would cut off its address or its warning.
        self._mail = scrolling(
            group(column(self._draft, head, Divider(), self.content, spacing=0, grow=self.content))
        )
        self._instead = Placeholder()
        self._stack = stacked(self._instead, self._mail)
        # No mail may make the window taller.
        self._stack.setMinimumHeight(1)
        buttons = [
            [IconButton(one) for one in some] for some in (commands.answers, commands.moves, commands.marks)
        ]
        more = menu_button(self, "More", "mail/more", commands.mail_menu)
        answers, moves, marks = (row(*some, spacing=0) for some in buttons)
        tools = padded(row(self.back, answers, STRETCH, moves, marks, more, spacing=6), 12, 8)
        self.setLayout(column(tools, Divider(), self._stack, spacing=0, grow=self._stack))
        self._thread.selection_changed.connect(lambda: self.open(self._thread.selected_ids(), in_thread=True))
        self._follower = Follower(link, self, self._refresh)
        # Its first use compiles a pattern, which would hold up the first mail.
        QTimer.singleShot(_PATIENCE_MS, self, partial(reveal_line, ""))

    @property
    def mail(self) -> ListedMail | None:
        return self.standing.row if self.standing else None

    def open(self, ids: Ids, *, in_thread: bool = False) -> None:
        """The first of them. Until it shows, no mail counts as open."""
        self.standing, self.is_from_thread, self.is_idle = None, in_thread, False
        self._slow.start()
        # Or the thread of the mail before could still arrive.
        self._follower.restart()
        self._opening.run(partial(self._open, ids))
        self.changed.emit()

    def show_nothing(self, title: str, advice: str) -> None:
        self._opening.stop()
        self._slow.stop()
        self.standing, self.is_from_thread, self.is_idle = None, False, True
        self._show_instead(title, advice)
        self.changed.emit()

    def take_focus(self) -> None:
        (self.content.body if self.standing else self).setFocus()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit_thread()

    async def _open(self, ids: Ids) -> None:
        email_id = next(iter(await ids()), "")
        if not email_id:
            raise MailError("It has been deleted meanwhile. Choose another.")
        shown = await self._link.ask(ShowMail(email_id))
        if shown.html:
            await self.content.body.start_engine()
        standing = await self._link.ask(GetStanding(email_id))
        await self._load_thread(standing.row)
        self._slow.stop()
        for old in self._mail.findChildren(Envelope):
            discard(old)
        self._head.addWidget(Envelope(shown.email))
        self.content.show_mail(shown)
        self._mail.verticalScrollBar().setValue(0)
        self._stack.setCurrentWidget(self._mail)
        self._show_standing(standing)
        if self.hasFocus():
            self.take_focus()
        self.opened.emit(standing.row)
        # For what changed while it was opening.
        self._follower.refresh()
        await self.content.look_for_code()

    async def _refresh(self) -> None:
        if before := self.standing:
            with suppress(MailError):  # One that has been deleted can still be read.
                standing = await self._link.ask(GetStanding(before.row.id))
                if self.standing is before and standing != before:
                    self._show_standing(standing)
                if self.mail and self.mail.id == before.row.id:
                    await self._load_thread(standing.row)

    async def _load_thread(self, mail: ListedMail) -> None:
        thread = self._thread
        if mail.thread_size > 1:
            await thread.load(Scope(thread_id=mail.thread_id))
            self._fit_thread()
            thread.setAccessibleDescription(counted(mail.thread_size, "mail"))
            with QSignalBlocker(thread):
                thread.choose_mail(mail.id)
        self._thread_box.setVisible(mail.thread_size > 1)

    def _fit_thread(self) -> None:
        whole = self._thread.verticalHeader().length()
        self._thread.setFixedHeight(min(whole, int(self.height() * _THREAD_SHARE)))

    def _show_standing(self, standing: MailStanding) -> None:
        self.standing, mail = standing, standing.row
        self._labels.setText(one_line(f"Labels: {', '.join(mail.labels)}"))
        self._labels.setVisible(bool(mail.labels))
        what = "An agent wrote this draft. It has not been sent." if mail.by_agent else "This is a draft."
        self._draft.say(what * standing.in_drafts, "warning" if mail.by_agent else "info")
        self.changed.emit()

    def _show_instead(self, title: str, advice: str) -> None:
        if holds_keyboard(self._mail):
            self.setFocus()
        self.content.clear()
        self._instead.say("mail/mail", title, advice)
        self._stack.setCurrentWidget(self._instead)
