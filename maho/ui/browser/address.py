"""From what people type to where they mean to go."""

import ipaddress
import re
from pathlib import Path
from typing import Final
from urllib.parse import quote_plus, urlsplit

SEARCH: Final = "https://duckduckgo.com/?q="

# Any other scheme, javascript: above all, is only text.
_WHOLE_ADDRESS: Final = re.compile(r"(?:https?|file)://\S|about:blank$", re.IGNORECASE)
_HOST_NAME: Final = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?")


def destination(typed: str) -> str:
    """The URL for an address, a file's path or else a search."""
    text = typed.strip()
    if _WHOLE_ADDRESS.match(text):
        return text
    if text.startswith("/"):
        return Path(text).as_uri()
    if scheme := _implied_scheme(text):
        return f"{scheme}://{text}"
    return SEARCH + quote_plus(text, errors="replace")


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
