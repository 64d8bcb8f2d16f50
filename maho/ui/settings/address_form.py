"""The first step of adding an account: its address, from which Maho looks for the servers."""

from typing import NamedTuple

from PySide6.QtCore import Signal

from helper.api.errors import MailError
from helper.api.setup import Discovered, DiscoverServers
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Button, Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import STRETCH, row
from maho.ui.widgets.notices import Tone
from maho.ui.widgets.text import Text

_WHO_IS_ASKED = (
    "Unless it knows the provider, Maho asks the address's domain, DNS and Thunderbird's database for the"
    " servers. You see them before you sign in."
)


class Address(NamedTuple):
    email: str
    # None if the person would rather type the servers.
    discovered: Discovered | None


class AddressForm(Form):
    # With an Address, just before it finishes.
    given = Signal(object)

    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Continue")
        self._email = Field("Email address", "you@example.com")
        self.fill(
            Text("Add an account", "strong"),
            labelled(self._email),
            Text(_WHO_IS_ASKED, "muted"),
            row(Button("Enter the servers myself", self._skip, "link"), STRETCH),
            first=self._email,
        )

    async def perform(self) -> tuple[str, Tone]:
        if not (email := self._email.value):
            raise MailError("Enter the email address.")
        self.given.emit(Address(email, await self._link.ask(DiscoverServers(email))))
        return "", "info"

    def _skip(self) -> None:
        self.given.emit(Address(self._email.value, None))
        self.cancel()
