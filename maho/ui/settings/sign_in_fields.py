"""How the person proves who they are: by a password, a command, or their provider's own page."""

from typing import Final

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from helper.api.oauth import Issuer
from helper.api.setup import Advice, Secret
from maho.profile.oauth_clients import REGISTRATIONS, client_for, is_registered
from maho.supervisor.authorising import authorise
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Button, Choice, Field, labelled
from maho.ui.widgets.layout import column, group, row, scroll_to
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.text import Text

_PASSWORD: Final = "A password"
_COMMAND: Final = "A command"


class SignInFields(QWidget):
    way_changed = Signal()

    def __init__(self, link: CoreLink, *, or_command: bool) -> None:
        super().__init__()
        self._link = link
        self._plain_ways = [_PASSWORD, _COMMAND] if or_command else [_PASSWORD]
        self._issuer: Issuer | None = None
        self._advice = Advice()
        self._help_url = self._invitation = ""
        self._way = Choice("Sign in with", self._plain_ways, 208)
        self._password = Field("Password", secret=True)
        self._password_name = Text(role="muted")
        self._command = Field("Password command", "pass show mail")
        self._in_browser = Text()
        self._help = Button("How…", lambda: QDesktopServices.openUrl(QUrl(self._help_url)))
        self._hint = Notice(self._help)
        # For the form to place outside its fields, which are disabled while it works.
        self.waiting = Notice(Button("Copy address", self._copy_invitation))

        self._password_box = group(column(self._password_name, self._password, spacing=4))
        self._command_box, self._way_box = labelled(self._command), labelled(self._way)
        proof = group(row(self._password_box, self._command_box, self._in_browser))
        self.setLayout(column(row(proof, self._way_box, grow=proof), self._hint, spacing=12))
        self._way.currentIndexChanged.connect(self._refresh)
        link.changed.connect(self._refresh)
        self._refresh()

    @property
    def issuer(self) -> Issuer | None:
        """If OAuth is the chosen way."""
        return None if self._way.currentText() in self._plain_ways else self._issuer

    @property
    def command(self) -> str:
        return self._command.value if self._way.currentText() == _COMMAND else ""

    @property
    def missing(self) -> str:
        """What is still to be typed."""
        if self._way.currentText() == _COMMAND:
            return "" if self.command else "the password command"
        return "" if self.issuer or self._password.text() else "the password"

    def offer(self, issuer: Issuer | None, advice: Advice, *, by_oauth: bool | None = None) -> None:
        """By default OAuth is chosen where it can be used at once, or nothing else can."""
        self._issuer, self._advice = issuer, advice
        self._way.clear()
        self._way.addItems([*self._plain_ways, *([issuer.name] if issuer else [])])
        if issuer and by_oauth is None:
            by_oauth = advice.needs_oauth or is_registered(issuer, self._link.settings)
        if issuer and by_oauth:
            self._way.setCurrentText(issuer.name)
        self._refresh()

    def offer_issuer(self, issuer: Issuer | None) -> None:
        """For a server that has been typed, without taking away a password that has been too."""
        if issuer != self._issuer:
            self.offer(issuer, Advice(), by_oauth=False if self._password.text() or self.command else None)

    async def secret(self, email: str) -> Secret | None:
        if not (issuer := self.issuer):
            return None if self.command else Secret(self._password.text())
        try:
            return await authorise(
                self._link.ask, client_for(issuer, self._link.settings), email, self._invite
            )
        finally:
            self._invitation = ""
            if isValid(self.waiting):  # Closing Settings cancels this too.
                self.waiting.clear()

    def _invite(self, url: str) -> None:
        # Not in a tab of ours: issuers refuse embedded browsers.
        self._invitation = url
        if QDesktopServices.openUrl(QUrl(url)):
            self.waiting.say("Finish signing in, in the browser that has opened.", "info")
        else:
            self.waiting.say("No browser opened. Paste the address into one on this computer.", "warning")
        scroll_to(self.waiting)

    def _copy_invitation(self) -> None:
        QGuiApplication.clipboard().setText(self._invitation)

    def _refresh(self) -> None:
        issuer, by_command = self.issuer, self._way.currentText() == _COMMAND
        self._way_box.setVisible(self._way.count() > 1)
        self._password_box.setVisible(not (issuer or by_command))
        self._command_box.setVisible(by_command)
        self._in_browser.setVisible(bool(issuer))
        self.setFocusProxy(self._way if issuer else self._command if by_command else self._password)
        self._password_name.setText(self._advice.password_name)
        if issuer:
            self._in_browser.setText(
                f"You sign in at {issuer.name}, in your browser. Maho never sees the password."
            )
        text, self._help_url, tone = self._guidance()
        self._hint.say(text, tone)
        self._help.setVisible(bool(self._help_url))
        self.way_changed.emit()

    def _guidance(self) -> tuple[str, str, Tone]:
        if not (issuer := self.issuer):
            advice, other = self._advice, self._issuer
            instead = f" You can sign in with {other.name} instead." if other and advice.text else ""
            return advice.text + instead, advice.url, "info"
        if is_registered(issuer, self._link.settings):
            return "", "", "info"
        registration = REGISTRATIONS[issuer.name]
        text = f"This needs an OAuth client. {registration.steps} Then enter it under OAuth clients, below."
        return text, registration.url, "warning"
