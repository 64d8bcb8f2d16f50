"""The OAuth clients that the settings name."""

from typing import Final, NamedTuple

from helper.api.oauth import Client, Issuer
from maho.errors import MahoError
from maho.profile.settings import (
    GOOGLE_CLIENT_ID,
    GOOGLE_CLIENT_SECRET,
    MICROSOFT_CLIENT_ID,
    Settings,
    WordSetting,
)


class Registration(NamedTuple):
    # The id, and then any secret.
    settings: tuple[WordSetting, ...]
    steps: str
    url: str


# By issuer.
REGISTRATIONS: Final = {
    "Google": Registration(
        (GOOGLE_CLIENT_ID, GOOGLE_CLIENT_SECRET),
        "In the Google Cloud console, create an OAuth client of the type Desktop app.",
        "https://console.cloud.google.com/apis/credentials",
    ),
    "Microsoft": Registration(
        (MICROSOFT_CLIENT_ID,),
        "In Microsoft Entra, register an app for any organisation and personal accounts, with the mobile and"
        " desktop redirect http://localhost.",
        "https://learn.microsoft.com/entra/identity-platform/quickstart-register-app",
    ),
}


def is_registered(issuer: Issuer, settings: Settings) -> bool:
    return all(settings[setting] for setting in REGISTRATIONS[issuer.name].settings)


def client_for(issuer: Issuer, settings: Settings) -> Client:
    registration = REGISTRATIONS[issuer.name]
    if not is_registered(issuer, settings):
        raise MahoError(
            f"Signing in with {issuer.name} needs an OAuth client, and none is set. {registration.steps} Then"
            " enter it under Settings > Features > OAuth clients, or with `maho config set` as"
            f" {' and '.join(setting.key for setting in registration.settings)}."
        )
    return Client(issuer, *(settings[setting] for setting in registration.settings))
