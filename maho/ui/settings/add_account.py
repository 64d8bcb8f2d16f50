"""The form that adds an IMAP account."""

from PySide6.QtWidgets import QComboBox

from helper.api.errors import MailError
from helper.api.setup import AddAccount, Secret
from maho.ui.crossing import CoreLink
from maho.ui.settings.servers import ServerFields
from maho.ui.settings.signing_in import signed_in
from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import row
from maho.ui.widgets.notices import Tone
from maho.ui.widgets.paths import PathField
from maho.ui.widgets.text import Text


class AddAccountForm(Form):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Add account")
        self._email = Field("Email address", "you@example.com")
        self._method = QComboBox()
        self._method.setAccessibleName("Sign in with")
        self._method.addItems(["A password", "A command"])
        self._method.setFixedWidth(208)
        self._password = Field("Password", "Many providers want an app password", secret=True)
        self._command = Field("Password command", "pass show mail")
        self._imap = ServerFields("imap")
        self._smtp = ServerFields("smtp", optional=True)
        self._user = Field("User name", "The email address")
        self._ca_file = PathField("CA file", "For a server with its own certificate")

        password, command = labelled(self._password), labelled(self._command)
        self.fill(
            Text("Add an account", "strong"),
            labelled(self._email),
            row(password, command, labelled(self._method)),
            self._imap,
            self._smtp,
            labelled(self._user, "User name (optional)"),
            labelled(self._ca_file, "CA file (optional)"),
            first=self._email,
        )
        command.hide()
        self._method.currentIndexChanged.connect(password.setHidden)
        self._method.currentIndexChanged.connect(command.setVisible)

    async def perform(self) -> tuple[str, Tone]:
        by_command = bool(self._method.currentIndex())
        required = {
            "the email address": self._email.value,
            "the password command" if by_command else "the password": (
                self._command.value if by_command else self._password.text()
            ),
            "the IMAP server": self._imap.url,
        }
        if missing := [name for name, value in required.items() if not value]:
            raise MailError(f"Still to fill in: {', '.join(missing)}.")
        request = AddAccount(
            email=self._email.value,
            imap=self._imap.url,
            smtp=self._smtp.url,
            user=self._user.value,
            password=None if by_command else Secret(self._password.text()),
            password_command=self._command.value if by_command else "",
            ca_file=self._ca_file.path,
        )
        return signed_in(request.email, await self._link.sign_in(request))
