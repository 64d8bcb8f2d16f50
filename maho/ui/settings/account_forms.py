"""What an account's card opens: signing in again, editing, and removing."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from helper.api.errors import MailError
from helper.api.oauth import issuer_for
from helper.api.setup import AccountDetails, EditAccount, RemoveAccount, SignIn
from maho.ui.crossing import CoreLink
from maho.ui.settings.servers import ServerFields, hosts_of
from maho.ui.settings.sign_in_fields import SignInFields
from maho.ui.settings.signing_in import signed_in
from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import scroll_to
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.paths import PathField
from maho.ui.widgets.reveal import reveal_line
from maho.ui.widgets.text import Text, Wrapped, counted, one_line


def name_of(account: AccountDetails) -> str:
    return one_line(account.row.name or account.row.email)


class AccountForm(Form):
    def open_for(self, account: AccountDetails, opener: QWidget) -> None:
        self._account = account
        self.show_account(account)
        self.open(opener)

    def show_account(self, account: AccountDetails) -> None:
        raise NotImplementedError


class SignInForm(AccountForm):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Sign in")
        self._hosts = Wrapped(role="strong")
        self._unchecked = Notice()
        self._signing_in = SignInFields(link, or_command=False)
        self._ca_file = PathField("CA file", "For a server with its own certificate")
        self._ca_file_box = labelled(self._ca_file, "CA file (optional)")
        self.fill(
            self._hosts,
            self._unchecked,
            self._signing_in,
            self._ca_file_box,
            first=self._signing_in,
            live=self._signing_in.waiting,
        )
        self._servers = ""
        self._signing_in.way_changed.connect(self._name_hosts)

    def show_account(self, account: AccountDetails) -> None:
        self._servers = hosts_of(account.imap, account.smtp)
        warning = (
            "An agent or a script chose these servers. Go on only if you know them to be your provider's."
        )
        self._unchecked.say(warning if account.awaits_sign_in else None, "warning")
        by_oauth = None if account.awaits_sign_in else account.uses_oauth
        self._signing_in.offer(issuer_for(account.imap), account.advice, by_oauth=by_oauth)

    def open(self, opener: QWidget) -> None:
        super().open(opener)
        scroll_to(self._hosts)  # They must be seen, in a small window too.

    async def perform(self) -> tuple[str, Tone]:
        if self._signing_in.missing:
            raise MailError("Enter the password.")
        email, by_oauth = self._account.row.email, bool(self._signing_in.issuer)
        request = SignIn(self._account.row.id, await self._signing_in.secret(email), self._ca_file.path)
        return signed_in(email, await self._link.sign_in(request), by_oauth=by_oauth)

    def _name_hosts(self) -> None:
        issuer = self._signing_in.issuer
        secret = f"{issuer.name}'s token" if issuer else "The password"
        self._hosts.setText(reveal_line(f"{secret} goes to {self._servers}."))
        self._ca_file_box.setHidden(bool(issuer))


class TryAgainForm(AccountForm):
    """With a password command there is nothing to type, so it starts as it opens."""

    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Try again")
        self._hosts = Text()
        self.fill(self._hosts)

    def show_account(self, account: AccountDetails) -> None:
        self._hosts.setText(f"The password command's answer goes to {hosts_of(account.imap, account.smtp)}.")

    def open(self, opener: QWidget) -> None:
        super().open(opener)
        self.submit()

    async def perform(self) -> tuple[str, Tone]:
        return signed_in(self._account.row.email, await self._link.sign_in(SignIn(self._account.row.id)))


class EditForm(AccountForm):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Save")
        self._display_name = Field("Display name", "The name that recipients see")
        self._aliases = Field("Aliases", "Other addresses of yours, with commas between")
        self._signature = QPlainTextEdit(tabChangesFocus=True)
        self._signature.setAccessibleName("Signature")
        self._signature.setObjectName("editor")
        self._signature.setFixedHeight(84)
        self._smtp = ServerFields("smtp", optional=True)
        self.fill(
            labelled(self._display_name),
            labelled(self._aliases),
            labelled(self._signature),
            self._smtp,
            Text("The SMTP server gets this account's password or token when you send.", "muted"),
            first=self._display_name,
        )

    def show_account(self, account: AccountDetails) -> None:
        self._display_name.setText(account.display_name)
        self._aliases.setText(", ".join(account.aliases))
        self._signature.setPlainText(account.signature)
        self._smtp.show_url(account.smtp)

    async def perform(self) -> tuple[str, Tone]:
        request = EditAccount(
            self._account.row.id,
            display_name=self._display_name.value,
            signature=self._signature.toPlainText().rstrip(),
            aliases=tuple(self._aliases.value.replace(",", " ").split()),
            smtp=self._smtp.url,
        )
        await self._link.ask(request)
        return f"Saved {name_of(self._account)}.", "good"


class RemoveForm(AccountForm):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Remove account", dangerous=True)
        self._warning = Notice()
        self.fill(self._warning)

    def show_account(self, account: AccountDetails) -> None:
        loss = (
            "Maho deletes its copy of the mail and the saved password. Nothing changes on the server."
            if account.imap
            else "This mail was imported, and exists nowhere else in Maho. To get it back you will need the"
            " files that it came from."
        )
        if account.unsent:
            loss += f"\nYou will lose {counted(account.unsent, 'change')} that the server doesn't have yet."
        self._warning.say(f"Remove {name_of(account)}? {loss}", "bad" if account.unsent else "warning")

    async def perform(self) -> tuple[str, Tone]:
        await self._link.ask(RemoveAccount(self._account.row.id, force=True))
        return f"Removed {name_of(self._account)}.", "info"
