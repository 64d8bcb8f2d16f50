"""Choosing an MCP client, and copying its config."""

from maho.agents.client_config import CLIENTS
from maho.profile.paths import Profile
from maho.ui.widgets.controls import Choice
from maho.ui.widgets.copying import Snippet
from maho.ui.widgets.layout import STRETCH, Card, row
from maho.ui.widgets.text import Text


class ConnectCard(Card):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile
        self._where = Text(role="muted")
        self._config = Snippet("Client configuration", "Copy")
        choice = Choice("Client", [client.name for client in CLIENTS], 208)
        choice.currentIndexChanged.connect(self._show)
        self.fill(row(choice, STRETCH, self._config.copy_button), self._where, self._config)
        self._show(0)

    def _show(self, index: int) -> None:
        self._where.setText(CLIENTS[index].where)
        self._config.show_text(CLIENTS[index].config(self._profile))
