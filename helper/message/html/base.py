"""Applies a document's `<base href>` to its links."""

import re
from contextlib import suppress
from typing import Final
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

# The base is repeated in every link.
MAX_BASE_CHARS: Final = 200

_NOT_RELATIVE = re.compile(r"#|[a-z][a-z\d+.-]*+:", re.IGNORECASE)


def resolve_links(document: LexborHTMLParser) -> None:
    element = document.css_first("base[href]")
    base = (element.attributes["href"] or "").strip() if element else ""
    if len(base) > MAX_BASE_CHARS or not base.lower().startswith(("http://", "https://")):
        return
    for link in document.tags("a"):
        address = (link.attributes.get("href") or "").strip()
        if address and not _NOT_RELATIVE.match(address):
            with suppress(ValueError):
                link.attrs["href"] = urljoin(base, address)
