"""How an address is shown, so that it can't pose as another."""

from typing import Final

from PySide6.QtCore import QUrl

from maho.ui.browser.tab import Connection

WEB_SCHEMES: Final = ("http", "https")
_CONNECTIONS: Final[dict[str, Connection]] = {"https": "secure", "http": "insecure", "file": "local"}


def shown(url: QUrl) -> str:
    """In ASCII, which leaves look-alike letters as punycode, and without a user name."""
    bare = QUrl(url)
    if bare.authority():
        bare.setAuthority(bare.authority().rpartition("@")[2])
    return bare.toEncoded().toStdString()


def origin_of(url: QUrl) -> str:
    """Empty for a page that has no site, such as a file."""
    if url.scheme() not in WEB_SCHEMES:
        return ""
    return "/".join(shown(url).partition("#")[0].partition("?")[0].split("/")[:3])


def who(url: QUrl) -> str:
    """The subject of a sentence about a page."""
    return origin_of(url) or "This page"


def connection_of(url: QUrl) -> Connection:
    return _CONNECTIONS.get(url.scheme(), "none")
