"""The Mail tab: the panes, or in their place what stands between the person and their mail."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from helper.api.errors import MailError
from maho.errors import MahoError
from maho.profile.settings import MAIL_ENABLED
from maho.supervisor.states import State
from maho.ui.browser.tab import Tab, TabState
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes
from maho.ui.mail.controller import Controller
from maho.ui.mail.mailboxes import Mailboxes
from maho.ui.mail.panes import Panes
from maho.ui.mail.placeholder import Placeholder
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.keys import holds_keyboard
from maho.ui.widgets.layout import column, stacked
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.polling import Follower


class MailTab(Tab):
    kept_letters_wanted = Signal()

    def __init__(self, link: CoreLink, open_accounts: Callable[[str], object]) -> None:
        """`open_accounts` takes the id of an account to sign in to, or ""."""
        super().__init__()
        self._link = link
        self._open_accounts = open_accounts
        self._signed_out = ""
        self._mailboxes = Mailboxes(link, self)
        self.changes = Changes(link)
        self.panes = Panes(link, self._mailboxes, self.changes)
        self.controller = Controller(link, self, self.panes, self._mailboxes, self.changes)
        self.kept_letters = Notice(Button("Open", self.kept_letters_wanted.emit, "link"), bar=True)
        self._mend = Button("", lambda: open_accounts(self._signed_out), "link")
        self._trouble = Notice(self._mend, bar=True)
        self._instead = Placeholder()
        self._stack = stacked(self._instead, self.panes)
        bars = (self._trouble, self.kept_letters)
        self.setLayout(column(*bars, self._stack, self.changes, spacing=0, grow=self._stack))
        # So that Z works from the bar too.
        self.changes.addAction(self.panes.commands.undo)
        self._follower = Follower(link, self, self._refresh)
        link.changed.connect(self._follower.refresh)
        self._instead.say("mail/inbox", "Loading…")

    @property
    def state(self) -> TabState:
        return TabState("Mail", icon("mail/mail"))

    def release(self) -> None:
        """It lives on unseen, and keeps its place and what can be undone."""

    def focusInEvent(self, _: object) -> None:
        self._pass_focus()

    async def _refresh(self) -> None:
        usable = await self._load()
        had_focus = holds_keyboard(self)
        if not usable:
            self._trouble.clear()
        if usable != (self._stack.currentWidget() is self.panes):
            self._stack.setCurrentWidget(self.panes if usable else self._instead)
            if had_focus:
                self._pass_focus()

    async def _load(self) -> bool:
        """Whether there is mail to show. If not, the placeholder says why."""
        conditions, say = self._link.conditions, partial(self._instead.say, "mail/mail")
        if not conditions.mail_enabled:
            advice = "Turn it on to read your mail here. Agents get none of it until you allow that too."
            say("Mail is off", advice, ("Turn Mail on", self._turn_on))
        elif conditions.helper is State.FAILED:
            problem = self._link.helper_problem or ""
            say("The mail helper has stopped", problem, ("Start it again", self._link.retry_helper))
        elif conditions.helper is not State.READY:
            say("Starting…", self._link.helper_problem or "")
        else:
            try:
                await self._mailboxes.refresh()
            except MailError as error:
                say("Mail can't be shown", str(error), ("Try again", self._follower.refresh))
                return False
            if self._mailboxes.accounts:
                self._show_trouble()
                return True
            add = ("Add an account…", partial(self._open_accounts, ""))
            say("No account yet", "Add an account, or import mail from a file.", add)
        return False

    def _show_trouble(self) -> None:
        troubled = sorted(
            (a for a in self._mailboxes.accounts if a.row.error), key=lambda a: not a.needs_sign_in
        )
        if not troubled:
            self._trouble.clear()
            return
        account, others = troubled[0], len(troubled) - 1
        name = self._mailboxes.name_of(account.row.id)
        self._signed_out = account.row.id if account.needs_sign_in else ""
        self._mend.setText("Sign in…" if account.needs_sign_in else "Account settings")
        if account.needs_sign_in:
            text = f"{name} needs you to sign in. Until then, this is the mail that Maho already has."
        else:
            text = f"{name} isn't up to date. {account.row.error} You can go on working meanwhile."
        self._trouble.say(text + f" {others} more of your accounts have trouble." * bool(others), "warning")

    def _turn_on(self) -> None:
        try:
            self._link.settings.set(MAIL_ENABLED, True)
        except MahoError as error:
            self.changes.report(str(error))

    def _pass_focus(self) -> None:
        (self.panes if self._stack.currentWidget() is self.panes else self._instead).take_focus()
