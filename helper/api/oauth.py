"""Who issues OAuth tokens, and the two requests that get a grant from one."""

from typing import Final
from urllib.parse import urlsplit

from msgspec import Struct

from helper.api.frames import Request, Result
from helper.api.setup import Secret


class Issuer(Struct, frozen=True, kw_only=True):
    name: str
    authorisation_url: str
    token_url: str
    scopes: tuple[str, ...]
    # The only mail servers that ever get its tokens.
    hosts: tuple[str, ...]
    # How it wants loopback spelt in a redirect.
    redirect_host: str = "127.0.0.1"
    parameters: dict[str, str] = {}
    # Who vouches for its hosts, whatever an account says. Empty for the system's authorities.
    ca_file: str = ""


GOOGLE: Final = Issuer(
    name="Google",
    authorisation_url="https://accounts.google.com/o/oauth2/v2/auth",
    token_url="https://oauth2.googleapis.com/token",
    scopes=("https://mail.google.com/",),
    hosts=("imap.gmail.com", "smtp.gmail.com"),
    # Or a second sign-in brings no refresh token.
    parameters={"access_type": "offline", "prompt": "consent"},
)
MICROSOFT: Final = Issuer(
    name="Microsoft",
    authorisation_url="https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
    token_url="https://login.microsoftonline.com/common/oauth2/v2.0/token",
    scopes=(
        "https://outlook.office.com/IMAP.AccessAsUser.All",
        "https://outlook.office.com/SMTP.Send",
        "offline_access",
    ),
    hosts=("outlook.office365.com", "smtp.office365.com", "smtp-mail.outlook.com"),
    # Its portal takes no http://127.0.0.1.
    redirect_host="localhost",
)
ISSUERS: Final = (GOOGLE, MICROSOFT)


def issuer_for(server_url: str) -> Issuer | None:
    try:
        host = urlsplit(server_url if "://" in server_url else f"//{server_url}").hostname
    except ValueError:
        return None
    return next((issuer for issuer in ISSUERS if host in issuer.hosts), None)


class Client(Struct, frozen=True):
    """Maho, as the person or a packager has registered it with an issuer."""

    issuer: Issuer
    id: str
    # Google wants one even of desktop programs, which can't keep it secret.
    secret: str = ""


class Invitation(Result):
    # For the person's browser.
    url: str
    # Comes back in the redirect.
    state: str
    verifier: Secret


class BeginOAuth(Request[Invitation], frozen=True):
    client: Client
    email: str
    redirect_uri: str


class Granted(Result):
    # Stands in for the password in AddAccount and SignIn.
    grant: Secret


class FinishOAuth(Request[Granted], frozen=True):
    client: Client
    redirect_uri: str
    code: Secret
    verifier: Secret
