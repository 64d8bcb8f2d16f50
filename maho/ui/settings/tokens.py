"""The tokens, kept live while they are on screen, and the two ways to get another."""

from contextlib import suppress

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.setup import DescribeAccounts
from maho.profile.settings import HTTP_ENABLED
from maho.ui.crossing import CoreLink
from maho.ui.settings.account_forms import name_of
from maho.ui.settings.list_head import ListHead
from maho.ui.settings.secret_card import SecretCard
from maho.ui.settings.token_card import TokenCard
from maho.ui.settings.token_forms import CodeForm, CreateTokenForm, GrantForm
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column, keep_only
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.polling import Poller
from maho.ui.widgets.text import Text


class TokenList(QWidget):
    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self._account_names: dict[str, str] = {}
        self._cards: dict[str, TokenCard] = {}
        self._card_column = column(spacing=10)
        self._advice = Text(role="muted")
        self._problem = Notice()
        self._secret = SecretCard()

        self._creating, entering, self._granting = CreateTokenForm(link), CodeForm(link), GrantForm(link)
        log_in = Button("Enter a login code…", lambda: self._head.open(entering))
        create = Button("Create token…", self._begin_creating, "primary")
        self._head: ListHead = ListHead(
            "Tokens", (log_in, create), (self._creating, entering, self._granting)
        )
        above = (self._head, self._problem, self._secret, self._advice)
        self.setLayout(column(*above, self._card_column, spacing=10))

        self._creating.created.connect(self._secret.reveal)
        entering.found.connect(self._code_found)
        poller = Poller(link, self, self._refresh)
        link.changed.connect(poller.restart)
        self._head.reported.connect(poller.restart)
        self._head.form_opened.connect(self._secret.hide)

    def _begin_creating(self) -> None:
        self._creating.fields.reset("")
        self._head.open(self._creating)

    def _code_found(self, code: str, requester: str) -> None:
        self._granting.prepare(code, requester)
        self._head.follow_with(self._granting)

    async def _refresh(self) -> None:
        self._show()
        if self._link.is_ready:
            # Without the helper, ids stand in for names: revoking must work regardless.
            with suppress(MailError):
                accounts = (await self._link.ask(DescribeAccounts())).accounts
                self._account_names = {account.row.id: name_of(account) for account in accounts}
                for form in (self._creating, self._granting):
                    form.fields.show_accounts(self._account_names)
                self._show()

    def _show(self) -> None:
        tokens = self._link.tokens.all()
        self._problem.say(self._link.tokens.problem)
        keep_only(self._cards, (token.id for token in tokens))
        for token in tokens:
            if token.id not in self._cards:
                card = self._cards[token.id] = TokenCard(self._link, token)
                card.reported.connect(self._head.report)
                self._card_column.insertWidget(0, card)
            self._cards[token.id].show_token(token, self._account_names)
        advice = [] if tokens else ["No tokens yet. Each one sees only the tools of its scopes."]
        if not self._link.settings[HTTP_ENABLED]:
            advice.append("Tokens and login codes work once HTTP is on.")
        self._advice.setText(" ".join(advice))
        self._advice.setVisible(bool(advice))
