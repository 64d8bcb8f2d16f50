"""What must be done to a whole document before its head and its body's tag are dropped."""

import re
from contextlib import suppress
from typing import Final
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

# The base is repeated in every link.
MAX_BASE_CHARS: Final = 200

_NOT_RELATIVE = re.compile(r"#|[a-z][a-z\d+.-]*+:", re.IGNORECASE)
_LARGE_DATA = re.compile(r";base64,[\w+/=]{10000,}+", re.ASCII)


def lightened(html: str, room: int) -> str:
    """Where it doesn't fit, pasted pictures give way to the text after them."""
    return _LARGE_DATA.sub(";base64,", html) if len(html) > room else html


def resolve_links(document: LexborHTMLParser) -> None:
    """Applies its `<base href>`."""
    element = document.css_first("base[href]")
    base = (element.attributes["href"] or "").strip() if element else ""
    if len(base) > MAX_BASE_CHARS or not base.lower().startswith(("http://", "https://")):
        return
    for link in document.tags("a"):
        address = (link.attributes.get("href") or "").strip()
        if address and not _NOT_RELATIVE.match(address):
            with suppress(ValueError):
                link.attrs["href"] = urljoin(base, address)


def as_division(body: LexborNode) -> str:
    """The body's HTML as a div, since the sanitiser would drop a body and its colours with it."""
    return f"<div{(body.html or '').removeprefix('<body').removesuffix('</body>')}</div>"
