"""One account: how its sync stands, signing in again, and removing it."""

from functools import partial
from typing import Final

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.reads import AccountState
from helper.api.setup import AccountDetails, RemoveAccount, Secret, SignIn
from maho.ui.crossing import CoreLink
from maho.ui.settings.servers import hosts_of
from maho.ui.settings.signing_in import signed_in
from maho.ui.widgets.controls import Button, Field, Progress, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import Card, column, group, row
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
        name = one_line(account.row.name or account.row.email)
        self.setAccessibleName(name)
        self._status = Status()
        self._progress = Progress(f"Download of {name}")
        self._error = Notice()

        by_command = account.uses_password_command
        signing_in = (_TryAgainForm if by_command else _SignInForm)(link, account)
        removing = _RemoveForm(link, account, name)
        self._sign_in = Button(
            "Try again" if by_command else "Sign in again…", partial(self._open, signing_in)
        )
        self._remove = Button("Remove…", partial(self._open, removing))
        self._buttons = group(row(self._sign_in, self._remove))
        for button in (self._sign_in, self._remove):
            button.setAccessibleDescription(name)
        for form in (signing_in, removing):
            form.finished.connect(self._form_finished)

        source = hosts_of(account.imap) or "Imported"
        detail = source if account.row.email in ("", name) else f"{one_line(account.row.email)} · {source}"
        title = column(Text(name, "strong"), Text(detail, "muted"), spacing=2)
        header = row(title, self._buttons, grow=title)
        self.fill(header, self._status, self._progress, self._error, signing_in, removing)

    def show_account(self, account: AccountDetails) -> None:
        state, here = account.row.state, account.row.messages
        words, tone = _standing(account)
        self._status.say(f"{words} · {counted(here, 'message')}, {account.row.unread:,} unread", tone)
        self._progress.setVisible(state == "syncing")
        self._progress.show_share(here, here + account.to_download if account.to_download else 0)
        self._error.say(account.row.error)
        self._sign_in.setVisible(bool(account.imap) and (account.needs_sign_in or state == "error"))

    def _open(self, form: Form) -> None:
        form.open(self._remove)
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


class _SignInForm(Form):
    def __init__(self, link: CoreLink, account: AccountDetails) -> None:
        super().__init__(link, "Sign in")
        self._account = account.row
        self._password = Field("Password", secret=True)
        recipients = Text(f"The password goes to {hosts_of(account.imap, account.smtp)}.")
        self.fill(labelled(self._password), recipients, first=self._password)

    async def perform(self) -> tuple[str, Tone]:
        if not self._password.text():
            raise MailError("Enter the password.")
        request = SignIn(self._account.id, Secret(self._password.text()))
        return signed_in(self._account.email, await self._link.sign_in(request))


class _TryAgainForm(Form):
    """With a password command there is nothing to type, so it starts as it opens."""

    def __init__(self, link: CoreLink, account: AccountDetails) -> None:
        super().__init__(link, "Try again")
        self._account = account.row
        self.fill(Text(f"The password command's answer goes to {hosts_of(account.imap, account.smtp)}."))

    def open(self, opener: QWidget) -> None:
        super().open(opener)
        self.submit()

    async def perform(self) -> tuple[str, Tone]:
        return signed_in(self._account.email, await self._link.sign_in(SignIn(self._account.id)))


class _RemoveForm(Form):
    def __init__(self, link: CoreLink, account: AccountDetails, name: str) -> None:
        super().__init__(link, "Remove account", dangerous=True)
        self._id, self._name = account.row.id, name
        loss = (
            "Maho deletes its copy of the mail and the saved password. Nothing changes on the server."
            if account.imap
            else "This mail was imported, and exists nowhere else in Maho. To get it back you will need the"
            " files that it came from."
        )
        warning = Notice()
        self.fill(warning)
        warning.say(f"Remove {name}? {loss}", "warning")

    async def perform(self) -> tuple[str, Tone]:
        await self._link.ask(RemoveAccount(self._id))
        return f"Removed {self._name}.", "info"
