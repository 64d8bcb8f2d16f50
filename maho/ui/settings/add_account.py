"""The second step of adding an account: its servers, to check or to type, and signing in."""

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.oauth import issuer_for
from helper.api.setup import AddAccount, Advice, Discovered
from maho.ui.crossing import CoreLink
from maho.ui.settings.address_form import Address
from maho.ui.settings.servers import ServerFields
from maho.ui.settings.sign_in_fields import SignInFields
from maho.ui.settings.signing_in import signed_in
from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import scroll_to
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.paths import PathField
from maho.ui.widgets.text import Text


class AddAccountForm(Form):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Add account")
        self._email = Field("Email address", "you@example.com")
        self._provenance = Notice()
        self._imap = ServerFields("imap")
        self._smtp = ServerFields("smtp", optional=True)
        self._signing_in = SignInFields(link, or_command=True)
        self._user = Field("User name", "The email address")
        self._ca_file = PathField("CA file", "For a server with its own certificate")
        ca_file = labelled(self._ca_file, "CA file (optional)")
        # The servers come before the password, so that they are seen first.
        self.fill(
            Text("Add an account", "strong"),
            labelled(self._email),
            self._provenance,
            self._imap,
            self._smtp,
            self._signing_in,
            labelled(self._user, "User name (optional)"),
            ca_file,
            live=self._signing_in.waiting,
        )
        self._imap.changed.connect(lambda: self._signing_in.offer_issuer(issuer_for(self._imap.url)))
        self._signing_in.way_changed.connect(lambda: ca_file.setHidden(bool(self._signing_in.issuer)))

    def prepare(self, address: Address) -> None:
        found = address.discovered and address.discovered.servers
        self._email.setText(address.email)
        self._provenance.say(*_provenance(address.discovered))
        self._imap.show_url(found.imap if found else "")
        self._smtp.show_url(found.smtp if found else "")
        self._user.setText(found.user if found else "")
        self._signing_in.offer(issuer_for(self._imap.url), found.advice if found else Advice())
        self._first = self._signing_in if found else self._imap if address.email else self._email

    def open(self, opener: QWidget) -> None:
        super().open(opener)
        # Servers that were found must be seen, in a small window too.
        if self._first is self._signing_in:
            scroll_to(self._provenance)

    async def perform(self) -> tuple[str, Tone]:
        email, signing_in = self._email.value, self._signing_in
        missing = (
            not email and "the email address",
            not self._imap.url and "the IMAP server",
            signing_in.missing,
        )
        if any(missing):
            raise MailError(f"Still to fill in: {', '.join(name for name in missing if name)}.")
        request = AddAccount(
            email=email,
            imap=self._imap.url,
            smtp=self._smtp.url,
            user=self._user.value,
            password=await signing_in.secret(email),
            password_command=signing_in.command,
            ca_file="" if signing_in.issuer else self._ca_file.path,
        )
        return signed_in(email, await self._link.sign_in(request), by_oauth=bool(signing_in.issuer))


def _provenance(discovered: Discovered | None) -> tuple[str, Tone]:
    if not discovered:
        return "", "info"
    if not (found := discovered.servers):
        return (
            "Maho found no servers. Check the address and the network, or see the provider's help.",
            "warning",
        )
    if found.doubtful_hosts:
        return (
            f"Found in {found.source}. DNS can be forged, so go on only if you know"
            f" {' and '.join(found.doubtful_hosts)} to be your provider's.",
            "warning",
        )
    return f"Found in {found.source}.", "good"
