"""A draft's text and files as one MIME entity."""

import re
import secrets
from collections.abc import Sequence
from email.message import MIMEPart
from email.policy import SMTP
from html import escape
from itertools import islice
from typing import Final

from markdown_it import MarkdownIt

from helper.api.limits import LIMITS
from helper.message.characters import single_line, visible_text
from helper.message.compose.head import LINE_BYTES, crlf
from helper.message.compose.model import Recipe
from helper.message.files import File

MAIL_TYPE: Final = "message/rfc822"

_POLICY: Final = SMTP.clone(cte_type="7bit")
_CLOSING_WORDS: Final = 4
_CHARSET: Final = re.compile(r"[\w.:-]{1,40}", re.ASCII)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:", "tel:"))


# The preview shows the source. Entities would let the HTML spell out what that doesn't.
_MARKDOWN: Final = (
    _Markdown("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "entity"])
)


def entity(recipe: Recipe, files: Sequence[File]) -> bytes:
    # What can't be seen in a preview doesn't go out.
    body, closing = visible_text(recipe.body, []).rstrip(), visible_text(closing_of(recipe), [])
    text = _text("\n\n".join(filter(None, [body, closing])), "plain")
    if recipe.format == "markdown":
        text = _multipart("alternative", [text, _text(_html(body, closing), "html")])
    return _multipart("mixed", [text, *map(_attachment, files)]) if files else text


def closing_of(recipe: Recipe) -> str:
    """What follows the writer's own words."""
    signature = recipe.signature.strip().removeprefix("-- \n")
    return "\n\n".join(filter(None, [signature and f"-- \n{signature}", recipe.included]))


def own_words(body: str, recipe: Recipe) -> str:
    """Callers often edit a previewed body, which ends with the closing, perhaps respaced or cut short."""
    closing = closing_of(recipe).split()
    start = r"\s+".join(map(re.escape, closing[:_CLOSING_WORDS]))
    for found in islice(re.finditer(rf"^{start}", body, re.M), 5 if closing else 0):
        if "".join(closing).startswith("".join(body[found.start() :].split())):
            return body[: found.start()]
    return body


def _html(body: str, closing: str) -> str:
    html: str = _MARKDOWN.render(body)
    if closing:
        lines = escape(closing).replace("\n", "<br>")
        html += f'<div style="white-space: pre-wrap">{lines}</div>'
    return html


def _text(text: str, subtype: str) -> bytes:
    part = MIMEPart(_POLICY)
    part.set_content(text, subtype)
    return part.as_bytes()


def _attachment(file: File) -> bytes:
    name = single_line(file.filename, []).replace("=?", "=_")[-LIMITS.filename_chars :] or "attachment"
    part = MIMEPart(_POLICY)
    # MIME forbids encoding an attached mail, so one that SMTP can't carry goes as a plain file.
    if file.type == MAIL_TYPE and _fits_smtp(mail := crlf(file.content)):
        part["Content-Type"] = MAIL_TYPE
        part["Content-Transfer-Encoding"] = "7bit" if mail.isascii() else "8bit"
        part.add_header("Content-Disposition", "attachment", filename=name)
        return b"".join([*(_POLICY.fold_binary(*field) for field in part.items()), b"\r\n", mail])
    maintype, _, subtype = file.type.partition("/")
    if maintype in ("message", "multipart"):
        maintype, subtype = "application", "octet-stream"
    parameters = {"charset": file.charset} if _CHARSET.fullmatch(file.charset) else {}
    part.set_content(file.content, maintype, subtype, filename=name, params=parameters)
    return part.as_bytes()


def _fits_smtp(mail: bytes) -> bool:
    return b"\0" not in mail and max(map(len, mail.splitlines())) <= LINE_BYTES


def _multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    boundary = secrets.token_hex(16).encode()
    head = b'Content-Type: multipart/%b;\r\n boundary="%b"\r\n' % (subtype.encode(), boundary)
    if not all(part.isascii() for part in parts):
        head += b"Content-Transfer-Encoding: 8bit\r\n"
    delimiter = b"\r\n--" + boundary
    return b"".join([head, *(delimiter + b"\r\n" + part for part in parts), delimiter, b"--\r\n"])
