"""HTML for a person to look at. It keeps the styles and pictures that an agent is spared.

Style sheets pass unread: the view that shows them lets nothing load.
"""

import re
from html import escape
from typing import Final

import nh3
from selectolax.lexbor import LexborHTMLParser

from helper.api.limits import LIMITS
from helper.api.mail_page import MailHtml
from helper.message.content import shown_parts
from helper.message.html.document import as_division, lightened, resolve_links
from helper.message.html.nesting import affordable_length
from helper.message.mime import read_tree

_ATTRIBUTES: Final = {
    *"align background bgcolor border cellpadding cellspacing class color dir face height hidden id lang "  # noqa: SIM905
    "nowrap size style valign width".split()
}
_REMOTE_STYLE: Final = re.compile(r"""background[^;{}<>]{0,200}url\(\s*+(?:["']|&quot;)?https?:""", re.I)
_COLOUR: Final = re.compile(r"(?:color|background)[\w-]{0,10}\s{0,9}[:=]", re.I)
# A coloured mail is shown on white, whatever the system's scheme.
_SCHEME_QUERY: Final = re.compile(r"prefers-color-scheme\s*+:\s*+dark", re.I)


def html_to_display(raw: bytes, *, remote_pictures: bool) -> MailHtml | None:
    shown = shown_parts(read_tree(raw, []))
    if not any(part.type == "text/html" for part in shown):
        return None
    remote: list[str] = []

    def filtered(_tag: str, name: str, value: str) -> str | None:
        address = value.strip().lower()
        if name == "href":
            return value if address.startswith(("http:", "https:", "mailto:")) else None
        if name in ("src", "background") and not address.startswith(("cid:", "data:image/")):
            remote.append(value)
            return value if remote_pictures else None
        return value

    cleaner = nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS | {"font", "tfoot", "style", "big", "section", "main", "address"},
        clean_content_tags={"script", "title", "iframe", "noembed", "noframes", "template", "select"},
        attributes={**nh3.ALLOWED_ATTRIBUTES, "style": {"media"}, "*": _ATTRIBUTES},
        attribute_filter=filtered,
        url_schemes={"http", "https", "mailto", "cid", "data"},
        url_relative="deny",
    )
    pieces, room = [], LIMITS.html_bytes
    for part in shown:
        text = lightened(part.text(), room)[:room]
        room -= len(text)
        pieces.append(
            cleaner.clean(_flattened(text)) if part.type == "text/html" else f"<pre>{escape(text)}</pre>"
        )
    markup = _without_dark_rules("\n".join(pieces))
    return MailHtml(markup, bool(remote or _REMOTE_STYLE.search(markup)), bool(_COLOUR.search(markup)))


def _without_dark_rules(markup: str) -> str:
    """Only in its style sheets, since a mail's text may speak of CSS."""
    *styled, rest = markup.split("</style>")
    for number, piece in enumerate(styled):
        text, tag, sheet = piece.rpartition("<style")
        styled[number] = text + tag + _SCHEME_QUERY.sub("max-width: 0", sheet)
    return "</style>".join([*styled, rest])


def _flattened(html: str) -> str:
    """The head's styles, and the body."""
    document = LexborHTMLParser(html[: affordable_length(html)])
    resolve_links(document)
    styles = "".join(node.html or "" for node in document.css("head style"))
    if (body := document.body) is None:
        return styles
    if colour := body.attrs.get("bgcolor"):
        body.attrs["style"] = f"background-color:{colour};{body.attrs.get('style') or ''}"
    body.attrs["class"] = f"maho-body {body.attrs.get('class') or ''}"
    return styles + as_division(body)
