"""What a new token may do, to which accounts, and for how long."""

import time
from typing import Final, NamedTuple

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from maho.agents.scopes import Scope, scopes_named
from maho.ui.widgets.controls import Choice, Field, Tick, labelled
from maho.ui.widgets.layout import column, group, keep_only, row
from maho.ui.widgets.text import Text

_ABOUT_SCOPES: Final = {
    Scope.ACCOUNTS_READ: "List accounts, and see how their sync stands",
    Scope.MAIL_READ: "Read and search mail, sign-in codes and reset links included",
    Scope.MAIL_DRAFT: "Save and change drafts",
    Scope.MAIL_SEND: "Send drafts",
    Scope.MAIL_MODIFY: "Flag, move and triage mail, and create folders",
    Scope.ACCOUNTS_MANAGE: "Add, reconnect and remove accounts",
}
_LIFETIMES_IN_DAYS: Final = {"Never": 0, "In a day": 1, "In 7 days": 7, "In 30 days": 30, "In a year": 365}


class Terms(NamedTuple):
    name: str
    scopes: frozenset[Scope]
    accounts: tuple[str, ...] | None
    expires: int | None


class TokenFields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name = Field("Token name", "What will use it")
        self._lifetime = Choice("Expires", _LIFETIMES_IN_DAYS, 160)
        self._scopes = {scope: Tick(scope) for scope in Scope}
        self._scopes[Scope.MAIL_SEND].toggled.connect(self._sending_toggled)
        self._every_account = Tick("All accounts, and those added later")
        self._accounts: dict[str, Tick] = {}
        self._account_column = column(spacing=6)
        self._account_column.setContentsMargins(24, 0, 0, 0)
        chosen = group(self._account_column)
        self._every_account.toggled.connect(chosen.setHidden)

        scopes = column(Text("Scopes. Each write still needs your approval.", "muted"), spacing=6)
        for scope, box in self._scopes.items():
            box.setFixedWidth(160)
            box.setAccessibleDescription(_ABOUT_SCOPES[scope])
            about = Text(_ABOUT_SCOPES[scope], "muted")
            scopes.addLayout(row(box, about, grow=about))
        accounts = column(Text("Accounts", "muted"), self._every_account, chosen, spacing=6)
        self.setLayout(
            column(row(labelled(self.name), labelled(self._lifetime)), scopes, accounts, spacing=14)
        )

    def reset(self, name: str) -> None:
        """Nothing that was ticked for one token carries over to the next."""
        self.name.setText(name)
        self._lifetime.setCurrentIndex(0)
        for box in (*self._scopes.values(), *self._accounts.values()):
            box.setChecked(False)
        self._every_account.setChecked(True)

    def show_accounts(self, names_by_id: dict[str, str]) -> None:
        keep_only(self._accounts, names_by_id)
        for account_id, name in names_by_id.items():
            if account_id not in self._accounts:
                last = [self._every_account, *self._accounts.values()][-1]
                box = self._accounts[account_id] = Tick(name)
                self._account_column.addWidget(box)
                QWidget.setTabOrder(last, box)

    def terms(self) -> Terms:
        """Raises MailError while something is missing."""
        scopes = scopes_named(scope for scope, box in self._scopes.items() if box.isChecked())
        ticked = tuple(account_id for account_id, box in self._accounts.items() if box.isChecked())
        accounts = None if self._every_account.isChecked() else ticked
        if not self.name.value:
            raise MailError("Give the token a name. Approval prompts and Activity show it.")
        if not scopes:
            raise MailError("Tick at least one scope.")
        if accounts == ():
            raise MailError("Tick at least one account, or all of them. They show while Mail is on.")
        days = _LIFETIMES_IN_DAYS[self._lifetime.currentText()]
        return Terms(self.name.value, scopes, accounts, int(time.time()) + days * 86_400 if days else None)

    def _sending_toggled(self, sending: bool) -> None:
        drafting = self._scopes[Scope.MAIL_DRAFT]
        drafting.setChecked(sending or drafting.isChecked())
        drafting.setEnabled(not sending)
