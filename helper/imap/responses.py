"""Reads FETCH responses, of which a first sync has two for each mail.

imaplib's and imapclient's reading of them takes longer than parsing the mail does, and lets a response
with no UID overwrite another mail's.
"""

import re
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from typing import Final

from msgspec import Struct

from helper.api.flags import Flag

_START: Final = re.compile(rb"\* \d+ FETCH +\(?", re.IGNORECASE)
_STRING: Final = rb'[^"\\]*+(?:\\.[^"\\]*+)*'
_ITEM_FORMS: Final = (
    rb"UID (\d{1,10})(?=[ )])",
    rb"FLAGS \(([^)]*+)\)",
    rb"RFC822\.SIZE (\d{1,18})(?=[ )])",
    rb'INTERNALDATE "([^":]{1,40}) (\d\d?):(\d\d?)(?::(\d\d?))?([^"]{0,40})"',
    rb"X-GM-MSGID (\d{1,20})(?=[ )])",
    rb'BODY\[\](?:<0>)? "(%b)"' % _STRING,
    # Any other atom, string or list is passed over whole, so that its text can't pose as an item.
    rb'[^ "(]++',
    rb'"%b"' % _STRING,
    rb'\((?:[^")]++|"%b")*\)' % _STRING,
)
_ITEMS: Final = re.compile(rb"(?: *+(?:%b)){0,100}" % b"|".join(_ITEM_FORMS), re.IGNORECASE)
_LITERAL: Final = re.compile(rb"\{(\d{1,20})\}\r\n")
_BEFORE_BODY: Final = re.compile(rb".*(?:\[\](?:<[\d.]+>)?|RFC822) *~?", re.IGNORECASE)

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


def read_fetches(read_line: Callable[[], bytes], read: Callable[[int], bytes], into: list[Fetched]) -> bytes:
    """As far as the next line that is of another kind or was cut short, which it returns."""
    while start := _START.match(line := read_line()):
        text, body = line, None
        while line.endswith(b"}\r\n") and (size := _LITERAL.fullmatch(line, max(line.rfind(b"{"), 0))):
            literal = read(int(size[1]))
            # Any other string may come as a literal too.
            body = literal if _BEFORE_BODY.fullmatch(line, 0, size.start()) else body
            while (line := read_line()) == b"\r\n":
                pass  # Some servers add a blank line.
            text += line
        if not line.endswith(b"\r\n"):
            break
        if fetched := _fetched(text, start.end(), body):
            into.append(fetched)
    return line


def is_label(keyword: str) -> bool:
    return not _BOOKKEEPING.match(keyword)


def unescaped(quoted: bytes) -> bytes:
    """What stands between a string's quotes."""
    return re.sub(rb"\\(.)", rb"\1", quoted)


def _fetched(text: bytes, start: int, body: bytes | None) -> Fetched | None:
    items = _ITEMS.match(text, start)
    assert items
    uid, flags, size, day, hour, minute, second, zone, server_id, quoted = items.groups()
    if not uid:
        return None
    return Fetched(
        int(uid),
        None if flags is None else _flags(flags),
        int(size) if size else None,
        _seconds(day, hour, minute, second, zone) if day else None,
        unescaped(quoted) if body is None and quoted is not None else body,
        # Unsigned, and SQLite's integers are signed.
        int(server_id) % (1 << 63) if server_id else None,
    )


@lru_cache(maxsize=1024)
def _flags(text: bytes) -> tuple[int, str]:
    names = text.decode(errors="replace").split()
    lowered = {name.lower() for name in names}
    bits = sum(bit for name, bit in FLAG_BITS.items() if name.lower() in lowered)
    unread = Flag.UNREAD * ("\\seen" not in lowered)
    return bits + unread, " ".join(sorted(filter(is_label, names)))


def _seconds(day: bytes, hour: bytes, minute: bytes, second: bytes | None, zone: bytes) -> int | None:
    midnight = _midnight(day, zone)
    return midnight and midnight + 3600 * int(hour) + 60 * int(minute) + int(second or 0)


@lru_cache(maxsize=16)
def _midnight(day: bytes, zone: bytes) -> int | None:
    """Mail comes in order of arrival, so many in a row share it."""
    date = parsedate_tz((day + b" 00:00:00" + zone).decode(errors="replace"))
    # It takes any number for a day or a zone.
    is_sane = date and 1970 < date[0] < 2100 and all(abs(part or 0) < _DAY_S for part in date)
    return mktime_tz(date) if date and is_sane else None
