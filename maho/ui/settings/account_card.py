"""One account: how its sync stands, whether agents see it, and the forms that change it."""

from functools import partial
from typing import Final

from PySide6.QtCore import Signal

from helper.api.errors import MailError
from helper.api.reads import AccountState
from helper.api.setup import AccountDetails
from maho.ui.crossing import CoreLink
from maho.ui.settings.account_forms import (
    AccountForm,
    EditForm,
    RemoveForm,
    SignInForm,
    TryAgainForm,
    name_of,
)
from maho.ui.settings.servers import hosts_of
from maho.ui.widgets.controls import Button, Progress, Switch
from maho.ui.widgets.layout import Card, Divider, column, group, row
from maho.ui.widgets.notices import Notice, Status, Tone
from maho.ui.widgets.text import Text, counted, one_line

_IMPORT_STANDINGS: Final[dict[AccountState, tuple[str, Tone]]] = {
    "ok": ("Ready", "good"),
    "syncing": ("Importing", "info"),
    "error": ("Incomplete", "bad"),
}


class AccountCard(Card):
    # What to tell the person, and in which tone.
    reported = Signal(str, str)

    def __init__(self, link: CoreLink, account: AccountDetails) -> None:
        super().__init__()
        self._link = link
        self._account = account
        name = name_of(account)
        self.setAccessibleName(name)
        self._status = Status()
        self._progress = Progress(f"Download of {name}")
        self._error = Notice()
        self._unsent = Notice()
        self._hidden = Switch("Hide from agents")
        self._hidden.clicked.connect(lambda hidden: link.spawn(self._hide_from_agents(hidden)))

        by_command = account.uses_password_command
        self._signing_in = (TryAgainForm if by_command else SignInForm)(link)
        editing, removing = EditForm(link), RemoveForm(link)
        self._sign_in = Button("Try again", partial(self._open, self._signing_in))
        edit = Button("Edit…", partial(self._open, editing))
        self._remove = Button("Remove…", partial(self._open, removing))
        self._buttons = group(row(self._sign_in, edit, self._remove))
        for control in (self._sign_in, edit, self._remove, self._hidden):
            control.setAccessibleDescription(name)
        forms = (self._signing_in, editing, removing)
        for form in forms:
            form.finished.connect(self._form_finished)

        source = hosts_of(account.imap) or "Imported"
        detail = source if account.row.email in ("", name) else f"{one_line(account.row.email)} · {source}"
        title = column(Text(name, "strong"), Text(detail, "muted"), spacing=2)
        header = row(title, self._buttons, grow=title)
        notices = (self._progress, self._error, self._unsent)
        self.fill(header, self._status, *notices, *forms, Divider(), self._hidden)

    def show_account(self, account: AccountDetails) -> None:
        self._account = account
        state, here = account.row.state, account.row.messages
        words, tone = _standing(account)
        self._status.say(f"{words} · {counted(here, 'message')}, {account.row.unread:,} unread", tone)
        self._progress.setVisible(state == "syncing")
        self._progress.show_share(here, here + account.to_download if account.to_download else 0)
        self._error.say(None if account.awaits_sign_in else account.row.error)
        unsent = f"Waiting to reach the server: {counted(account.unsent, 'change')}."
        self._unsent.say(unsent if account.unsent else None, "info")
        if not account.uses_password_command:
            self._sign_in.setText("Sign in…" if account.awaits_sign_in else "Sign in again…")
        self._sign_in.setVisible(bool(account.imap) and (account.needs_sign_in or state == "error"))
        if self._hidden.isEnabled():
            self._hidden.setChecked(account.hidden)

    def ask_to_sign_in(self) -> None:
        self._open(self._signing_in)

    async def _hide_from_agents(self, hidden: bool) -> None:
        self._hidden.setEnabled(False)
        problem = ""
        try:
            await self._link.hide_account(self._account.row.id, hidden)
        except MailError as error:
            problem = str(error)
        self._hidden.setEnabled(True)
        self.reported.emit(problem, "bad")

    def _open(self, form: AccountForm) -> None:
        form.open_for(self._account, self._remove)
        self._buttons.hide()

    def _form_finished(self, message: str, tone: Tone) -> None:
        self._buttons.show()
        self.reported.emit(message, tone)


def _standing(account: AccountDetails) -> tuple[str, Tone]:
    if not account.imap:
        return _IMPORT_STANDINGS[account.row.state]
    if account.needs_sign_in:
        return "Needs sign-in", "bad"
    if account.row.state == "error":
        return "Can't sync", "bad"
    if account.row.state == "syncing":
        return f"Downloading, {account.to_download:,} to go" if account.to_download else "Syncing", "info"
    return "Up to date", "good"
