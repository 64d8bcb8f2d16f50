"""The ids under which Google and Microsoft know this Maho."""

from maho.profile.oauth_clients import REGISTRATIONS
from maho.ui.crossing import CoreLink
from maho.ui.settings.bound import SettingWord
from maho.ui.widgets.layout import Card
from maho.ui.widgets.text import Text

_ABOUT = (
    "Only for signing in on Google's or Microsoft's own page, which Outlook requires. Maho comes with no"
    " client, so register one of your own there. Accounts keep the client that they signed in with."
)


class OAuthClients(Card):
    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        settings = (setting for registration in REGISTRATIONS.values() for setting in registration.settings)
        self.fill(Text(_ABOUT, "muted"), *(SettingWord(link, setting) for setting in settings))
