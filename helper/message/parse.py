"""Mail bytes to what a person would see. Nothing here raises: damage becomes a warning."""

from collections.abc import Iterator
from html import escape

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import visible_text
from helper.message.content import list_attachments, shown_parts
from helper.message.envelope import read_envelope
from helper.message.flowed import unflow
from helper.message.html.document import lightened
from helper.message.html.sanitise import sanitised_html
from helper.message.html.text import html_to_text
from helper.message.mime import Part, read_tree
from helper.message.model import NamedLink, ParsedMail


def parse(raw: bytes) -> ParsedMail:
    """Reads a mail, or as much of one as `raw` holds."""
    warnings: list[str] = []
    top = read_tree(raw, warnings)
    mail = read_envelope(top, warnings)
    shown = shown_parts(top)
    mail.body = _body(shown, warnings, mail.named_links) or _plain_version(top, shown, warnings)
    mail.attachments = list_attachments(top, shown, warnings, has_text=bool(mail.body))
    mail.warnings = list(dict.fromkeys(warnings))
    return mail


def html_body(raw: bytes) -> str:
    """The mail's HTML, sanitised and without hidden content, or "" if it has none."""
    shown = shown_parts(read_tree(raw, []))
    if not any(part.type == "text/html" for part in shown):
        return ""
    return "\n".join(
        sanitised_html(text) if part.type == "text/html" else _preformatted(text)
        for part, text in _decoded(shown, [])
    )


def _body(shown: list[Part], warnings: list[str], named_links: list[NamedLink]) -> str:
    texts = [_readable(part, text, warnings, named_links) for part, text in _decoded(shown, warnings)]
    body = "\n\n".join(filter(None, texts))
    if len(body) > LIMITS.body_chars:
        warnings.append(notices.BODY_TOO_LONG)
    return body[: LIMITS.body_chars]


def _plain_version(top: Part, shown: list[Part], warnings: list[str]) -> str:
    """The text alternative to HTML that shows no text, unless that HTML was hiding some."""
    plain = shown_parts(top, prefer="text/plain")
    if plain == shown or notices.HIDDEN_TEXT in warnings:
        return ""
    if body := _body(plain, warnings, []):
        warnings.append(notices.TEXT_ALTERNATIVE)
    return body


def _decoded(shown: list[Part], warnings: list[str]) -> Iterator[tuple[Part, str]]:
    """Each part with its text. The HTML parts share one limit."""
    html_room = LIMITS.html_bytes
    for part in shown:
        text = part.text()
        if part.type == "text/html":
            if len(text := lightened(text, html_room)) > html_room:
                warnings.append(notices.HTML_TOO_LARGE)
                text = text[:html_room]
            html_room -= len(text)
        yield part, text


def _readable(part: Part, text: str, warnings: list[str], named_links: list[NamedLink]) -> str:
    if part.type == "text/html":
        return html_to_text(text, warnings, named_links)
    text = visible_text(text, warnings)
    if "flowed" in part.content_type.lower():
        text = unflow(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text.lstrip("\n").rstrip()


def _preformatted(text: str) -> str:
    return f"<pre>{escape(visible_text(text[: LIMITS.body_chars], []))}</pre>"
