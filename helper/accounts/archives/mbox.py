"""Splits an mbox into mails.

The standard library's `mailbox.mbox` opens the file for writing, scans all of it before the first mail, and
splits at any line that starts with "From ", which several programs leave unescaped in a body.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz
from typing import BinaryIO, NamedTuple

from helper.api.limits import KIB, LIMITS

HEADER_LINE = re.compile(rb"[A-Za-z0-9][!-9;-~]{0,200}[ \t]?:")

# A sender and a time, or else as little as Thunderbird and some scripts write.
_FROM_LINE = re.compile(rb"From (?:.{0,300}?\d:\d\d.{0,60}|-?|MAILER-DAEMON|[^\s@]+@\S+)[ \r]*+\n")
_TIME = re.compile(rb" ([A-Z][a-z]{2} +\d\d?) (\d\d?:\d\d(?::\d\d)?) (?:(\S+) )?(\d{4})\b(?: ([-+]\d{4}))?")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_PIECE_BYTES = 64 * KIB


class Entry(NamedTuple):
    content: bytes | None  # None for a mail over the size limit
    received: int | None
    end: int


def without_preamble(content: bytes) -> bytes:
    return content.removeprefix(BOM_UTF8).lstrip(b"\r\n")


def is_mbox(head: bytes) -> bool:
    head = without_preamble(head if b"\n" in head else head.replace(b"\r", b"\n"))
    line = _FROM_LINE.match(head)
    return bool(line and HEADER_LINE.match(head, line.end()))


def read_single(file: BinaryIO, size: int) -> Entry:
    """A file of one mail, which may have been cut from an mbox with its From line."""
    if size > LIMITS.mail_bytes:
        return Entry(None, None, size)
    content = without_preamble(file.read(size))
    if not content.startswith(b"From ") or HEADER_LINE.match(content):
        return Entry(content, None, size)
    from_line, _, content = content.partition(b"\n")
    return Entry(_unescaped(content), _received(from_line), size)


def read_mbox(file: BinaryIO) -> Iterator[Entry]:
    """The mails of a file that `is_mbox`, holding one at a time."""
    from_line = b""
    while not from_line and (line := file.readline(_PIECE_BYTES)):
        from_line = without_preamble(line)
    while from_line:
        received = _received(from_line)
        content, from_line = _read_to_next_mail(file)
        yield Entry(content, received, file.tell() - len(from_line))


def _read_to_next_mail(file: BinaryIO) -> tuple[bytes | None, bytes]:
    """A mail's content, and the From line of the next one, if there is one."""
    content = bytearray()
    starts_line = True
    while line := file.readline(_PIECE_BYTES):
        if starts_line and line.startswith(b"From ") and _FROM_LINE.match(line) and _header_follows(file):
            break
        if len(content) <= LIMITS.mail_bytes:
            content += line
        starts_line = line.endswith(b"\n")
    return (_unescaped(bytes(content)) if len(content) <= LIMITS.mail_bytes else None), line


def _header_follows(file: BinaryIO) -> bool:
    position = file.tell()
    line = file.readline(KIB)
    file.seek(position)
    return bool(HEADER_LINE.match(line))


def _unescaped(content: bytes) -> bytes:
    return _ESCAPED_FROM.sub(rb"\n\1", content)


def _received(from_line: bytes) -> int | None:
    if not (found := _TIME.search(from_line[:KIB])):
        return None
    day, time, zone, year, trailing_zone = found.groups()
    date = b" ".join((day, year, time, zone or trailing_zone or b"+0000"))
    parsed = parsedate_tz(date.decode("latin-1"))
    return mktime_tz(parsed) if parsed else None
