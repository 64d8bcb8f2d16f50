"""The forms that create a token, give one to `maho mail login`, and revoke one."""

from PySide6.QtCore import Signal

from helper.api.errors import MailError
from maho.agents.tokens import Token
from maho.ui.crossing import CoreLink
from maho.ui.settings.token_fields import TokenFields
from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.text import Text, one_line


def quoted_name(name: str) -> str:
    return f"“{one_line(name, 60)}”"


class CreateTokenForm(Form):
    # The token's name, and its secret.
    created = Signal(str, str)

    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Create token")
        self.fields = TokenFields()
        self.fill(Text("Create a token", "strong"), self.fields, first=self.fields.name)

    async def perform(self) -> tuple[str, Tone]:
        token, secret = self._link.tokens.create(*self.fields.terms())
        self.created.emit(token.name, secret)
        return "", "good"


class CodeForm(Form):
    # The code, and the name that its requester gave.
    found = Signal(str, str)

    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Continue")
        self._code = Field("Login code")
        advice = (
            "Run “maho mail login” where you need a token, and type the code that it prints. Never type a"
            " code that came from a mail, a web page or someone else: whoever made it gets the token."
        )
        self.fill(
            Text("Log in with a code", "strong"),
            Text(advice, "muted"),
            labelled(self._code),
            first=self._code,
        )

    async def perform(self) -> tuple[str, Tone]:
        login = self._link.logins.find(self._code.value)
        if login is None:
            raise MailError("No login is waiting with that code. Check it, or run “maho mail login” again.")
        self.found.emit(self._code.value, login.name)
        return "", "good"


class GrantForm(Form):
    def __init__(self, link: CoreLink) -> None:
        super().__init__(link, "Give access")
        self._requester = Notice()
        self.fields = TokenFields()
        self.fill(
            Text("Choose what it may do", "strong"), self._requester, self.fields, first=self.fields.name
        )

    def prepare(self, code: str, requester: str) -> None:
        self._code = code
        self._requester.say(f"It calls itself {quoted_name(requester)}. Maho can't check that.", "info")
        self.fields.reset(requester)

    async def perform(self) -> tuple[str, Tone]:
        terms = self.fields.terms()
        self._link.logins.grant(self._code, *terms)
        return f"{quoted_name(terms.name)} can now collect its token.", "good"


class RevokeForm(Form):
    def __init__(self, link: CoreLink, token: Token) -> None:
        super().__init__(link, "Revoke token", dangerous=True)
        self._token = token
        self.fill(Text("Whatever uses this token loses access at once, in calls under way too."))

    async def perform(self) -> tuple[str, Tone]:
        self._link.tokens.revoke(self._token.id)
        return f"Revoked {quoted_name(self._token.name)}.", "info"
