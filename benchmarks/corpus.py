"""A mailbox of any size, made by repeating a public corpus of real mail."""

import itertools
import re
import tarfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, mktime_tz, parsedate_tz
from functools import cache
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
HAM = DATA / "ham.tar.xz"

# At this pace a million mails still all lie in the past.
FIRST_DATE = datetime(2015, 1, 1, tzinfo=UTC)
INTERVAL = timedelta(minutes=5)

_THREADING_HEADERS = (b"message-id", b"in-reply-to", b"references")
# Left by the corpus's own mail programs. In an mbox, Dovecot would take them for its own.
_MBOX_HEADERS = (b"status", b"x-status", b"x-uid", b"x-keywords", b"content-length")
_HEADER = re.compile(rb"^([!-9;-~]+):.*\n(?:[ \t].*\n)*", re.MULTILINE)


class _Original(NamedTuple):
    written: int
    kept_headers: bytes
    threading_headers: bytes
    body: bytes


def mails(count: int) -> Iterator[bytes]:
    """`count` distinct mails with CRLF line ends, oldest first. Each pass has threads of its own."""
    originals = _read_originals()
    return (
        _copy(original, position // len(originals), date_of(position))
        for position, original in zip(range(count), itertools.cycle(originals))
    )


def one_pass() -> Iterator[bytes]:
    return mails(len(_read_originals()))


def date_of(position: int) -> datetime:
    return FIRST_DATE + position * INTERVAL


def position_of(date: datetime) -> int:
    """No two mails share a date, so any program's answer can be traced by its dates."""
    return (date - FIRST_DATE) // INTERVAL


def is_unread(position: int) -> bool:
    return position % 10 == 0


def is_starred(position: int) -> bool:
    return position % 500 == 7


def _copy(original: _Original, pass_number: int, date: datetime) -> bytes:
    threading_headers = original.threading_headers.replace(b"<", b"<pass%d." % pass_number)
    date_header = f"Date: {format_datetime(date)}\r\n".encode()
    return original.kept_headers + threading_headers + date_header + b"\r\n" + original.body


@cache
def _read_originals() -> list[_Original]:
    return sorted(map(_split, ham()))


def ham() -> list[bytes]:
    """The corpus as published."""
    if not HAM.exists():
        raise FileNotFoundError(
            f"{HAM} is missing. It is the ham of the SpamAssassin public corpus, as a tar of .eml files."
        )
    with tarfile.open(HAM) as archive:
        files = (archive.extractfile(member) for member in archive if member.name.endswith(".eml"))
        return [file.read() for file in files if file]


def _split(raw: bytes) -> _Original:
    head, _, body = re.sub(rb"\r*\n", b"\r\n", raw).partition(b"\r\n\r\n")
    written, kept, threading = 0, b"", b""
    for header in _HEADER.finditer(head + b"\r\n"):
        name = header[1].lower()
        if name == b"date":
            date = parsedate_tz(header[0].partition(b":")[2].decode("latin-1"))
            written = mktime_tz(date) if date else 0
        elif name in _THREADING_HEADERS:
            threading += header[0]
        elif name not in _MBOX_HEADERS:
            kept += header[0]
    return _Original(written, kept, threading, body)
