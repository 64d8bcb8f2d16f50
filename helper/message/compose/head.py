"""A mail's header block.

Fields are written here, as the standard library's writer decodes what looks like an encoded word in the text
it is given, line breaks included, and encodes long Message-IDs.
"""

import re
import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr, quote
from typing import Final

from helper.message.envelope import read_envelope
from helper.message.headers import parsed_headers
from helper.message.mime import header_fields, read_top
from helper.message.model import Address

# RFC 5322's longest line.
LINE_BYTES: Final = 998
# A name stays one encoded word, as some readers put spaces between several. So it has to fit a line.
_NAME_CHARS: Final = 120
_PLAIN_WORDS: Final = re.compile(r"[!-~]{1,900}+(?>(?: [!-~]{1,900}+)*)")
_IDENTIFIER: Final = re.compile(r"[!-;=?-~]{1,980}")
_LINE_END: Final = re.compile(rb"\r\n?|\n")
# The rest are mail programs' notes to themselves, which no preview shows.
_PUBLIC_FIELDS: Final = {
    *("from", "to", "cc", "bcc", "reply-to", "subject", "date", "message-id", "in-reply-to", "references"),
    *("mime-version", "content-type", "content-transfer-encoding", "content-disposition"),
    *("content-language", "importance", "x-priority"),
}


def people(addresses: Sequence[Address]) -> str:
    return ",\r\n ".join(map(_person, addresses))


def subject(text: str) -> str:
    charset = "us-ascii" if _PLAIN_WORDS.fullmatch(text) and "=?" not in text else "utf-8"
    folded = Header(text, charset, header_name="Subject").encode(splitchars=" ", linesep="\r\n")
    return folded.lstrip()


def identifiers(message_ids: Sequence[str]) -> str:
    return "\r\n ".join(f"<{one}>" for one in message_ids if _IDENTIFIER.fullmatch(one))


def new_message_id(sender: str) -> str:
    return f"<{secrets.token_hex(16)}@{sender.rpartition('@')[2] or 'maho.invalid'}>"


def now() -> str:
    return format_datetime(datetime.now().astimezone())


def with_fields(raw: bytes, fields: Mapping[str, str]) -> bytes:
    """`fields` come first, in place of any of their names. An empty value only removes."""
    old, content = _split(raw)
    names = {name.lower() for name in fields}
    new = [f"{name}: {value}\r\n".encode() for name, value in fields.items() if value]
    return b"".join([*new, *(field for field in old if _name(field) not in names), b"\r\n", content])


def with_content(raw: bytes, entity: bytes) -> bytes:
    """The mail's own fields, over another MIME entity."""
    kept = [field for field in _split(raw)[0] if not _name(field).startswith(("content-", "mime-"))]
    return b"".join([*kept, b"MIME-Version: 1.0\r\n", entity])


def fit_to_send(raw: bytes) -> bytes:
    """Any program's draft with lines that end in CRLF, and with one of each field that recipients need."""
    fields, content = _split(crlf(raw))
    first: dict[str, bytes] = {}
    for field in fields:
        if _name(field) in _PUBLIC_FIELDS:
            first.setdefault(_name(field), field)
    return b"".join([*first.values(), b"\r\n", content])


def crlf(raw: bytes) -> bytes:
    """Every line ends in CRLF, the last one too."""
    lines = _LINE_END.sub(b"\r\n", raw)
    return lines if lines.endswith(b"\n") else lines + b"\r\n"


def first_field(raw: bytes, name: str) -> str:
    return next((value for field, value in parsed_headers(raw) if field.lower() == name), "")


def message_id(raw: bytes) -> str:
    return read_envelope(read_top(raw, []), []).message_id


def _person(who: Address) -> str:
    name = who.name[:_NAME_CHARS]
    if not name:
        return who.address
    if not name.isascii() or "=?" in name:
        return f"{Header(name, 'utf-8').encode(maxlinelen=LINE_BYTES * 2)}\r\n <{who.address}>"
    return formataddr((name, who.address)) if who.address.isascii() else f'"{quote(name)}" <{who.address}>'


def _split(raw: bytes) -> tuple[list[bytes], bytes]:
    head, _, content = (b"\r\n" + raw).partition(b"\r\n\r\n")
    return header_fields(head + b"\r\n"), content


def _name(field: bytes) -> str:
    return field.partition(b":")[0].rstrip().decode().lower()
