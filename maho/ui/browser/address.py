"""From what people type to where they mean to go."""

import ipaddress
import re
from pathlib import Path
from typing import Final, NamedTuple
from urllib.parse import quote_plus, urlsplit

from maho.profile.settings import SEARCH_ENGINE, Settings


class Engine(NamedTuple):
    name: str
    # The query goes on its end.
    url: str


# By the value of the setting.
ENGINES: Final = {
    "duckduckgo": Engine("DuckDuckGo", "https://duckduckgo.com/?q="),
    "bing": Engine("Bing", "https://www.bing.com/search?q="),
    "brave": Engine("Brave Search", "https://search.brave.com/search?q="),
    "ecosia": Engine("Ecosia", "https://www.ecosia.org/search?q="),
    "google": Engine("Google", "https://www.google.com/search?q="),
    "kagi": Engine("Kagi", "https://kagi.com/search?q="),
    "startpage": Engine("Startpage", "https://www.startpage.com/do/search?q="),
}

# Any other scheme, javascript: above all, is only text.
_WHOLE_ADDRESS: Final = re.compile(r"(?:https?|file)://\S|about:blank$", re.IGNORECASE)
_HOST_NAME: Final = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?")


def chosen_engine(settings: Settings) -> Engine:
    return ENGINES[settings[SEARCH_ENGINE]]


def destination(typed: str, engine: Engine) -> str:
    return address_in(typed) or search_for(typed, engine)


def search_for(words: str, engine: Engine) -> str:
    return engine.url + quote_plus(words.strip(), errors="replace")


def is_mailto(address: str) -> bool:
    return address.lstrip().lower().startswith("mailto:")


def address_in(typed: str) -> str | None:
    """The URL for an address or a file's path. Anything else is words to search for."""
    text = typed.strip()
    if _WHOLE_ADDRESS.match(text) or is_mailto(text):
        return text
    if text.startswith("/"):
        return Path(text).as_uri()
    if scheme := _implied_scheme(text):
        return f"{scheme}://{text}"
    return None


def _implied_scheme(text: str) -> str | None:
    try:
        parts = urlsplit(f"//{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host or "@" in parts.netloc or len(text.split()) > 1:
        return None
    # Local servers, and those on odd ports, seldom have a certificate.
    plain = "https" if port == 443 else "http"
    if _is_ip_address(host):
        return plain
    *owner, ending = host.removesuffix(".").split(".")
    if not _HOST_NAME.fullmatch(host) or ending.isdigit():
        return None
    if ending == "localhost" or port is not None:
        return plain
    return "https" if owner and len(ending) > 1 else None


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
