"""Settings > Features: the Mail switch, its helper and its accounts."""

from typing import Final

from maho.profile.settings import MAIL_ENABLED
from maho.supervisor.states import State
from maho.ui.crossing import CoreLink
from maho.ui.settings import about
from maho.ui.settings.accounts import Accounts
from maho.ui.settings.bound import SettingSwitch
from maho.ui.settings.oauth_clients import OAuthClients
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import Card, Divider, Page, column, group, row
from maho.ui.widgets.notices import Status, Tone
from maho.ui.widgets.text import Text


class FeaturesPage(Page):
    TITLE: Final = MAIL_ENABLED.page

    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self._helper = Status()
        self._retry = Button("Retry", link.retry_helper, "primary")
        self.accounts = Accounts(link)
        mail = Card().fill(
            SettingSwitch(link, MAIL_ENABLED, about.MAIL),
            Divider(),
            row(self._helper, self._retry, grow=self._helper),
        )
        self._clients = group(column(Text("OAuth clients", "heading"), OAuthClients(link), spacing=10))
        self.fill(Text(self.TITLE, "title"), mail, self.accounts, self._clients)
        self._refresh()
        link.changed.connect(self._refresh)

    def _refresh(self) -> None:
        now = self._link.conditions
        self._helper.say(*_helper_status(now.helper, now.mail_enabled, self._link.helper_problem))
        self._retry.setVisible(now.helper is State.FAILED)
        self.accounts.setVisible(now.mail_enabled)
        self._clients.setVisible(now.mail_enabled and not self._link.profile.is_demo)


def _helper_status(state: State, wanted: bool, problem: str | None) -> tuple[str, Tone]:
    match state:
        case State.READY:
            return "The mail helper is ready.", "good"
        case State.DRAINING:
            return "The mail helper is stopping…", "quiet"
        case State.FAILED:
            return f"The mail helper failed too often to be restarted. {problem}", "bad"
        case State.STOPPED if not wanted:
            return "The mail helper is stopped.", "quiet"
        case _ if problem:
            return f"The mail helper is restarting. {problem}", "warning"
        case _:
            return "The mail helper is starting…", "info"
