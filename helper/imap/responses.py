"""Reads FETCH responses.

imapclient's own parser takes longer than parsing the mail does, and lets a response
with no UID overwrite another mail's.
"""

import re
from collections.abc import Iterable, Iterator
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from typing import Final

from msgspec import Struct

from helper.api.flags import Flag

_FLAGS: Final = re.compile(rb"[( ]FLAGS \(([^)]*)\)", re.I)
_UID: Final = re.compile(rb"[( ]UID (\d{1,10})[ )]", re.I)
_SIZE: Final = re.compile(rb"[( ]RFC822\.SIZE (\d{1,18})[ )]", re.I)
_SERVER_ID: Final = re.compile(rb"[( ]X-GM-MSGID (\d{1,20})[ )]", re.I)
_RECEIVED: Final = re.compile(
    rb'[( ]INTERNALDATE "([^":]{1,40}) (\d\d?):(\d\d?)(?::(\d\d?))?([^"]{0,40})"', re.I
)
_BEFORE_BODY: Final = re.compile(rb"(?:\[\](?:<[\d.]+>)?|RFC822) *~?\{\d+\}$", re.I)
_QUOTED_BODY: Final = re.compile(rb'[( ]BODY\[\](?:<0>)? "((?:[^"\\]|\\.)*)"', re.I)

_DAY_S: Final = 86_400

FLAG_BITS: Final = {
    "\\Flagged": Flag.STARRED,
    "\\Answered": Flag.ANSWERED,
    "\\Draft": Flag.DRAFT,
    "\\Deleted": Flag.DELETED,
}
# Clients' own bookkeeping, which nobody thinks of as a label.
_BOOKKEEPING: Final = re.compile(r"\\|\$(?!label)|(non|not)?junk(recorded)?$", re.I)


class Fetched(Struct):
    uid: int
    # Flag bits and keywords.
    flags: tuple[int, str] | None
    size: int | None
    received: int | None
    body: bytes | None
    server_id: int | None = None


def read_fetches(pieces: Iterable[bytes | tuple[bytes, bytes]]) -> Iterator[Fetched]:
    """imaplib gives each response as any number of (text, literal) pairs, then its last text."""
    text, body = b"", None
    for piece in pieces:
        if isinstance(piece, tuple):
            text += piece[0]
            # Any other string may come as a literal too.
            body = piece[1] if _BEFORE_BODY.search(piece[0]) else body
            continue
        if fetched := _read(text + piece, body):
            yield fetched
        text, body = b"", None


def is_label(keyword: str) -> bool:
    return not _BOOKKEEPING.match(keyword)


def unescaped(quoted: bytes) -> bytes:
    """What stands between a string's quotes."""
    return re.sub(rb"\\(.)", rb"\1", quoted)


def _read(text: bytes, body: bytes | None) -> Fetched | None:
    # Text that others chose is cut out first, so that it can't pose as an item.
    if body is None and (quoted := _QUOTED_BODY.search(text)):
        body, text = unescaped(quoted[1]), text.replace(quoted[0], b" ")
    if flags := _FLAGS.search(text):
        text = text.replace(flags[0], b" ")
    uid, size, received = _UID.search(text), _SIZE.search(text), _RECEIVED.search(text)
    if not uid:
        return None
    return Fetched(
        int(uid[1]),
        _flags(flags[1]) if flags else None,
        int(size[1]) if size else None,
        _seconds(*received.groups(b"0")) if received else None,
        body,
        # Unsigned, and SQLite's integers are signed.
        int(found[1]) % (1 << 63) if size and (found := _SERVER_ID.search(text)) else None,
    )


@lru_cache(maxsize=1024)
def _flags(text: bytes) -> tuple[int, str]:
    names = text.decode(errors="replace").split()
    lowered = {name.lower() for name in names}
    bits = sum(bit for name, bit in FLAG_BITS.items() if name.lower() in lowered)
    unread = Flag.UNREAD * ("\\seen" not in lowered)
    return bits + unread, " ".join(sorted(filter(is_label, names)))


def _seconds(day: bytes, hour: bytes, minute: bytes, second: bytes, zone: bytes) -> int | None:
    midnight = _midnight(day, zone)
    return midnight and midnight + 3600 * int(hour) + 60 * int(minute) + int(second)


@lru_cache(maxsize=16)
def _midnight(day: bytes, zone: bytes) -> int | None:
    """Mail comes in order of arrival, so many in a row share it."""
    date = parsedate_tz((day + b" 00:00:00" + zone).decode(errors="replace"))
    # It takes any number for a day or a zone.
    is_sane = date and 1970 < date[0] < 2100 and all(abs(part or 0) < _DAY_S for part in date)
    return mktime_tz(date) if date and is_sane else None
