"""What each mail of the corpus holds, read without Maho."""

import email
import html
import re
import unicodedata
from email.header import decode_header
from email.utils import parseaddr
from functools import cache
from typing import NamedTuple, cast

from benchmarks import corpus


class Facts(NamedTuple):
    sender: str
    sender_header: str
    # The body of a plain mail, with single spaces round its words. Every program indexes these.
    prose: str
    # All of the mail, as sent and as decoded. No program finds a word that isn't here.
    everything: str
    has_named_attachment: bool
    is_text_alone: bool


def facts_at(position: int) -> Facts:
    return originals()[position % len(originals())]


@cache
def originals() -> list[Facts]:
    return [_read(raw) for raw in corpus.one_pass()]


def _read(raw: bytes) -> Facts:
    message = email.message_from_bytes(raw)
    payloads = [cast(bytes, part.get_payload(decode=True) or b"") for part in message.walk()]
    # An inline tag can stand within a word.
    untagged = [
        html.unescape(re.sub(rb"<[^<>]*>", b"", part).decode("latin-1")).encode()
        for part in payloads
        if b"</" in part
    ]
    headers = [
        b"".join(piece for piece, _ in decode_header(value))
        for value in message.values()
        if isinstance(value, str) and re.search(r"=\?.*\?[bqBQ]\?.*\?=", value)
    ]
    plain = message.get_content_type() == "text/plain" and not untagged and payloads[0].isascii()
    header = str(message["From"]).lower()
    return Facts(
        sender=parseaddr(header)[1],
        sender_header=header,
        prose=f" {' '.join(payloads[0].decode().lower().split())} " if plain else "",
        everything=" ".join(map(_unaccented, [raw, *headers, *payloads, *untagged])),
        has_named_attachment=any(
            part.get_content_disposition() == "attachment" and part.get_filename() for part in message.walk()
        ),
        is_text_alone=message.get_content_maintype() == "text" and not message.get_filename(),
    )


def _unaccented(data: bytes) -> str:
    """As both of the corpus's usual charsets would have it."""
    if data.isascii():
        return data.decode().lower()
    text = unicodedata.normalize(
        "NFKD", f"{data.decode('latin-1')} {data.decode(errors='ignore')}".casefold()
    )
    return text.encode("ascii", "ignore").decode()
