"""One token: what it may do, until when, and when it was last used."""

from PySide6.QtCore import QDateTime, Signal

from maho.agents.scopes import Scope
from maho.agents.tokens import Token
from maho.ui.crossing import CoreLink
from maho.ui.settings.token_forms import RevokeForm
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import Card, column, row
from maho.ui.widgets.notices import Status, Tone
from maho.ui.widgets.text import Text, one_line


class TokenCard(Card):
    # What to tell the person, and in which tone.
    reported = Signal(str, str)

    def __init__(self, link: CoreLink, token: Token) -> None:
        super().__init__()
        name = one_line(token.name, 60)
        self.setAccessibleName(name)
        self._accounts = Text(role="muted")
        self._status = Status()
        self._revoking = RevokeForm(link, token)
        self._revoking.finished.connect(self._form_finished)
        self._revoke = Button("Revoke…", self._ask)
        self._revoke.setAccessibleDescription(name)
        scopes = Text(", ".join(scope for scope in Scope if scope in token.scopes) or "No scopes")
        about = column(Text(name, "strong"), scopes, self._accounts, self._status, spacing=4)
        self.fill(row(about, self._revoke, grow=about), self._revoking)

    def show_token(self, token: Token, account_names: dict[str, str]) -> None:
        if token.accounts is None:
            self._accounts.setText("All accounts")
        else:
            names = (account_names.get(account, one_line(account, 60)) for account in token.accounts)
            self._accounts.setText(f"Only {', '.join(names)}" if token.accounts else "No accounts")
        used = f"Last used {_when(token.last_used)}" if token.last_used else "Never used"
        verb = "Expired" if token.expired else "Expires"
        expiry = "Never expires" if token.expires is None else f"{verb} {_when(token.expires)}"
        self._status.say(f"{expiry} · {used}", "bad" if token.expired else "good")

    def _ask(self) -> None:
        self._revoking.open(self._revoke)
        self._revoke.hide()

    def _form_finished(self, message: str, tone: Tone) -> None:
        self._revoke.show()
        self.reported.emit(message, tone)


def _when(seconds: int) -> str:
    return QDateTime.fromSecsSinceEpoch(seconds).toString("d MMM yyyy, HH:mm")
