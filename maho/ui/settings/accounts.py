"""The accounts, kept live while they are on screen, and the ways to get another."""

from functools import partial

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.setup import AccountDetails, DescribeAccounts
from maho.ui.crossing import CoreLink
from maho.ui.settings.account_card import AccountCard
from maho.ui.settings.add_account import AddAccountForm
from maho.ui.settings.address_form import AddressForm
from maho.ui.settings.heading import heading_beside
from maho.ui.settings.import_mail import ImportForm
from maho.ui.widgets.controls import Button
from maho.ui.widgets.form import Form
from maho.ui.widgets.keys import chain_tab_stops, tab_stops
from maho.ui.widgets.layout import Card, column, group, keep_only, row
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.polling import Follower
from maho.ui.widgets.text import Text


class Accounts(QWidget):
    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        # Accounts that an agent has added, until their cards are there.
        self._to_sign_in: set[str] = set()
        self._cards: dict[str, AccountCard] = {}
        self._card_column = column(spacing=10)
        self._list = group(self._card_column)
        self._instead_of_list = Text(role="muted")
        self._outcome = Notice()

        self._addressing, self._adding = AddressForm(link), AddAccountForm(link)
        importing = ImportForm(link)
        self._form_card = Card().fill(self._addressing, self._adding, importing)
        self._add = Button("Add account…", partial(self._open, self._addressing), "primary")
        self._buttons = group(row(Button("Import mail…", partial(self._open, importing)), self._add))
        header = heading_beside("Accounts", self._buttons)
        self.setLayout(
            column(header, self._outcome, self._form_card, self._instead_of_list, self._list, spacing=10)
        )
        self._show_form_card(False)
        self._addressing.finished.connect(self._address_finished)
        for form in (self._adding, importing):
            form.finished.connect(self._form_finished)
        self._follower = Follower(link, self, self._refresh)
        link.changed.connect(self._follow_helper)
        self._follow_helper()

    def ask_to_sign_in(self, account_id: str) -> None:
        self._to_sign_in.add(account_id)
        self._follower.refresh()

    def _open(self, form: Form) -> None:
        self._outcome.clear()
        self._show_form_card(True)
        form.open(self._add)

    def _address_finished(self, message: str, tone: Tone) -> None:
        if address := self._addressing.take_address():
            self._adding.open_for(address, self._add)
        else:
            self._form_finished(message, tone)

    def _form_finished(self, message: str, tone: Tone) -> None:
        self._show_form_card(False)
        self._report(message, tone)

    def _show_form_card(self, shown: bool) -> None:
        self._form_card.setVisible(shown)
        self._buttons.setVisible(not shown and not self._link.profile.is_demo)

    def _report(self, message: str, tone: Tone) -> None:
        self._outcome.say(message, tone)
        self._follower.refresh()

    def _follow_helper(self) -> None:
        ready = self._link.is_ready
        self._buttons.setEnabled(ready)
        if not ready:
            self._show_instead("Accounts show here once the mail helper is ready.")
        self._follower.refresh()

    async def _refresh(self) -> None:
        if not self._link.is_ready:
            return
        try:
            self._show((await self._link.ask(DescribeAccounts())).accounts)
        except MailError as error:
            self._show_instead(str(error))

    def _show(self, accounts: list[AccountDetails]) -> None:
        keep_only(self._cards, (account.row.id for account in accounts))
        for account in accounts:
            if account.row.id not in self._cards:
                card = self._cards[account.row.id] = AccountCard(self._link, account)
                card.reported.connect(self._report)
                self._card_column.addWidget(card)
                chain_tab_stops(tab_stops(self))
            self._cards[account.row.id].show_account(account)
        self._show_instead("" if accounts else "No accounts yet. Add one, or import mail from a file.")
        for account_id in self._to_sign_in & self._cards.keys():
            self._to_sign_in.remove(account_id)
            self._cards[account_id].ask_to_sign_in()

    def _show_instead(self, text: str) -> None:
        self._instead_of_list.setText(text)
        self._instead_of_list.setVisible(bool(text))
        self._list.setVisible(not text)
