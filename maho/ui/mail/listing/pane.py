"""The list with its search field, and what it says when it is empty or incomplete."""

import asyncio
import time
from typing import Final

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from helper.api.errors import MailError
from helper.api.mail_page import Scope
from helper.api.reads import Gap
from maho.ui.crossing import CoreLink
from maho.ui.mail.commands import MailCommands
from maho.ui.mail.listing.rows import RowPainter
from maho.ui.mail.listing.typed import as_searched
from maho.ui.mail.listing.view import MailList
from maho.ui.mail.mailboxes import ALL_INBOXES, Mailboxes, Place
from maho.ui.mail.placeholder import Placeholder
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button, Field
from maho.ui.widgets.keys import ENTER
from maho.ui.widgets.layout import column, padded, row, stacked
from maho.ui.widgets.menus import menu_button
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.polling import Follower
from maho.ui.widgets.text import Text, counted, one_line

_TYPING_PAUSE_MS: Final = 90
# A long list that keeps changing rests this many times as long as it took, which leaves the helper to others.
_REST: Final = 3


class ListPane(QFrame):
    # The list has been brought up to date.
    refreshed = Signal()

    def __init__(self, link: CoreLink, page: QWidget, mailboxes: Mailboxes, commands: MailCommands) -> None:
        super().__init__()
        self._mailboxes = mailboxes
        self._commands = commands
        self.place = ALL_INBOXES
        self._deep = False
        self.list = MailList(link, "Mail list", RowPainter)
        self.list.setDragEnabled(True)
        self.search = Field("Search mail", "Search mail")
        self.search.addAction(icon("find"), QLineEdit.ActionPosition.LeadingPosition)
        self._title = Text(role="heading")
        self._count = Text(role="muted")
        self._count.setWordWrap(False)
        self._count.setMinimumWidth(0)
        self._server = Button("Search the server", self._search_server, "link")
        self._remark = Notice(bar=True)
        self._instead = Placeholder()
        self._stack = stacked(self._instead, self.list)
        options = menu_button(self, "List options", "mail/filter", commands.list_menu)
        heading = padded(row(self._title, self._count, self._server, grow=self._title, spacing=10), 12, 2)
        top = padded(column(row(self.search, options, grow=self.search, spacing=4), heading), 10, 8)
        self.setLayout(column(top, self._remark, self._stack, spacing=0, grow=self._stack))

        # The page's, so that the list stays fresh behind a mail that covers it.
        self._follower = Follower(link, page, self._refresh)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._follower.restart)
        self.search.textChanged.connect(self._typed)
        for option in (commands.unread_only, commands.best_first, commands.this_folder):
            option.toggled.connect(self._follower.restart)
        self._server.hide()
        self._instead.say("mail/inbox", "Loading…")

    @property
    def scope(self) -> Scope:
        commands, typed = self._commands, as_searched(self.search.text())
        everywhere = typed and not commands.this_folder.isChecked()
        folder_id = "" if everywhere else self.place.folder_id
        filters = ["is:unread"] * commands.unread_only.isChecked()
        filters += ["in:inbox"] * bool((typed or filters) and not everywhere and not folder_id)
        query = " ".join([f"({typed})" if filters and typed else typed, *filters]).strip()
        return Scope(folder_id, query, by_relevance=bool(typed) and commands.best_first.isChecked())

    def go_to(self, place: Place) -> None:
        self.place = place
        self.search.clear()
        self._pause.stop()
        self._follower.restart()

    def take_focus(self) -> None:
        (self.list if self.list.isVisible() else self).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.take_focus()
        elif self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, *ENTER):
            self.take_focus()
        else:
            super().keyPressEvent(event)

    def _typed(self) -> None:
        self._deep = False
        self._pause.start()

    def _search_server(self) -> None:
        self._deep = True
        self._server.hide()
        self._remark.say("Searching the server…", "info")
        self._follower.restart()

    async def _refresh(self) -> None:
        started = time.monotonic()
        try:
            gaps = await self.list.load(replace(self.scope, deep=self._deep))
        except MailError as error:
            # A query is often wrong only because it isn't finished, so the last results stay.
            self._remark.say(str(error), "info" if self.search.value else "bad")
            return
        self._describe(gaps)
        self.refreshed.emit()
        await asyncio.sleep(min(_REST * (time.monotonic() - started), 2))

    def _describe(self, gaps: list[Gap]) -> None:
        count, searching = len(self.list.mails.order), bool(self.search.value)
        unread_only = self._commands.unread_only.isChecked()
        title = "Results" if searching else one_line(self.place.name, 60)
        self._title.setText(title + ", unread" * unread_only)
        self._count.setText(counted(count, "mail") if count else "")
        self._server.setVisible(searching and not self._deep and self._mailboxes.has_server)
        lacks = " ".join(map(self._explain, gaps)) if searching else ""
        self._remark.say(lacks and f"Results may be incomplete. {lacks}", "info")
        had_focus = self.window().focusWidget() in (self, self.list)
        self._stack.setCurrentWidget(self.list if count else self._instead)
        if searching:
            advice = (
                "Try fewer words, or from:, subject: and has:attachment. Add in:anywhere for Spam and Trash."
            )
            self._instead.say("find", "No mail matches", advice)
        elif unread_only:
            self._instead.say(
                "mail/inbox", "No unread mail", "", ("Show all mail", self._commands.unread_only.toggle)
            )
        elif gaps:
            self._instead.say(self.place.picture, "Nothing here yet", "Mail shows here as it is downloaded.")
        else:
            self._instead.say(
                self.place.picture, "No mail here", "Choose another folder, or press C to write."
            )
        if had_focus:
            self.take_focus()

    def _explain(self, gap: Gap) -> str:
        """An account's error is at the top of the page already."""
        name = self._mailboxes.name_of(gap.account_id)
        errors = [account.row.error for account in self._mailboxes.accounts if account.row.error]
        return (
            f"{name} is behind." if any(error in gap.reason for error in errors) else f"{name}: {gap.reason}"
        )
