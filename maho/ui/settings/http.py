"""Whether Maho serves HTTP, on which port, and how fast."""

from typing import Final

from maho.profile.settings import HTTP_ENABLED, HTTP_PORT, HTTP_RATE_PER_MINUTE
from maho.ui.crossing import CoreLink
from maho.ui.settings.bound import SettingNumber, SettingSwitch
from maho.ui.widgets.layout import Card, Divider
from maho.ui.widgets.notices import Notice, Status

_ABOUT_HTTP: Final = (
    "For scripts, containers and agents that should get less than everything. Each needs a token."
)
_ABOUT_PORT: Final = "Only this computer can reach it, unless you forward it."
_ABOUT_RATE: Final = "A token that asks more often than this has to wait."


class HttpCard(Card):
    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self._address = Status()
        self._problem = Notice()
        self.fill(
            SettingSwitch(link, HTTP_ENABLED, _ABOUT_HTTP),
            self._address,
            self._problem,
            Divider(),
            SettingNumber(link, HTTP_PORT, _ABOUT_PORT),
            Divider(),
            SettingNumber(link, HTTP_RATE_PER_MINUTE, _ABOUT_RATE),
        )
        self._refresh()
        link.changed.connect(self._refresh)

    def _refresh(self) -> None:
        settings, problem = self._link.settings, self._link.http_problem
        self._problem.say(problem)
        self._address.say(f"MCP is at http://localhost:{settings[HTTP_PORT]}/api/mcp", "good")
        self._address.setVisible(settings[HTTP_ENABLED] and not problem)
