"""The accounts, kept live while they are on screen, and the ways to get another."""

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.setup import AccountDetails, DescribeAccounts
from maho.ui.crossing import CoreLink
from maho.ui.settings.account_card import AccountCard
from maho.ui.settings.add_account import AddAccountForm
from maho.ui.settings.address_form import Address, AddressForm
from maho.ui.settings.import_mail import ImportForm
from maho.ui.settings.list_head import ListHead
from maho.ui.widgets.controls import Button
from maho.ui.widgets.keys import chain_tab_stops, tab_stops
from maho.ui.widgets.layout import column, group, keep_only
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

        addressing, self._adding, importing = AddressForm(link), AddAccountForm(link), ImportForm(link)
        buttons = (
            Button("Import mail…", lambda: self._head.open(importing)),
            Button("Add account…", lambda: self._head.open(addressing), "primary"),
        )
        self._head: ListHead = ListHead("Accounts", buttons, (addressing, self._adding, importing))
        self.setLayout(column(self._head, self._instead_of_list, self._list, spacing=10))
        addressing.given.connect(self._address_given)
        self._follower = Follower(link, self, self._refresh)
        self._head.reported.connect(self._follower.refresh)
        self._head.buttons.setHidden(link.profile.is_demo)
        link.changed.connect(self._follow_helper)
        self._follow_helper()

    def ask_to_sign_in(self, account_id: str) -> None:
        self._to_sign_in.add(account_id)
        self._follower.refresh()

    def _address_given(self, address: Address) -> None:
        self._adding.prepare(address)
        self._head.follow_with(self._adding)

    def _follow_helper(self) -> None:
        ready = self._link.is_ready
        self._head.buttons.setEnabled(ready)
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
                card.reported.connect(self._head.report)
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
