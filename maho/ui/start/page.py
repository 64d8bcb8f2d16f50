"""Chooses between the guide and the quiet page, and keeps both true."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from helper.api.errors import MailError
from helper.api.reads import Inboxes, InboxSummary
from maho.errors import MahoError
from maho.profile.settings import GUIDE_HIDDEN
from maho.ui.crossing import CoreLink
from maho.ui.start.guide import Guide, Progress
from maho.ui.start.home import Home
from maho.ui.widgets.layout import STRETCH, column, group, padded, row, scrolling
from maho.ui.widgets.polling import Follower


class StartPage(QStackedWidget):
    """A window has one, which each new tab borrows, so that closing a tab ends no import or sign-in."""

    def __init__(self, link: CoreLink, open_mail: Callable[[], None], window: QWidget) -> None:
        super().__init__(window)
        self._link = link
        self._inboxes: Inboxes | None = None
        # A guide that is finished while it is on screen stays, to show its last tick.
        self._is_guiding = False
        self._home = Home(open_mail, partial(self._hide_guide, False))
        self.addWidget(self._home)
        follower = Follower(link, self, self._ask_for_mail)
        link.changed.connect(follower.refresh)
        link.changed.connect(self._refresh)
        link.presence_changed.connect(self._refresh)
        self.hide()

    def showEvent(self, _: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_guiding &= event.spontaneous()

    @cached_property
    def _guide(self) -> Guide:
        guide = Guide(self._link, partial(self._hide_guide, True))
        guide.setMaximumWidth(700)
        centred = row(STRETCH, guide, STRETCH, spacing=0)
        centred.setStretch(1, 100)
        self.addWidget(scrolling(group(padded(column(centred, STRETCH), 28, 32))))
        return guide

    def _hide_guide(self, hidden: bool) -> None:
        self._is_guiding = False
        with suppress(MahoError):  # The guide itself says what is wrong with the settings.
            self._link.settings.set(GUIDE_HIDDEN, hidden)

    async def _ask_for_mail(self) -> None:
        inboxes = None
        if self._link.is_ready:
            with suppress(MailError):
                inboxes = await self._link.ask(InboxSummary())
        self._inboxes = inboxes
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        gates = self._link.conditions
        inboxes = self._inboxes if gates.mail_enabled else None
        accounts = len(inboxes.accounts) if inboxes else None
        progress = Progress(
            gates.mail_enabled, accounts, gates.read_allowed, self._link.presence.has_met_agent
        )
        is_wanted = self._is_guiding or not progress.may_be_complete
        self._is_guiding = is_wanted and not self._link.settings[GUIDE_HIDDEN]
        if self._is_guiding:
            self._guide.show_progress(progress)
        self._home.show_mail(inboxes, is_set_up=progress.may_be_complete)
        self.setCurrentIndex(int(self._is_guiding))
