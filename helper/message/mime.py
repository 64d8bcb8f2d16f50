"""A mail as a tree of parts.

fast-mail-parser reads each part's headers and character set. The cutting into parts happens here, because
its own tree fails as a whole on one bad part, has no cap on parts, and withholds a part that won't decode.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from fast_mail_parser import ParseError, PyMail, parse_email

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.charsets import decode_text
from helper.message.encoded_words import decode_words, is_garbled, mask_words, unmask_words
from helper.message.filenames import filename_in
from helper.message.transfer import decode_transfer

# Enough to pass the limits on text and HTML in any character set, so that their cuts are noticed.
_MOST_TEXT_BYTES = 5 * max(LIMITS.html_bytes, LIMITS.body_chars)

_PREAMBLE = re.compile(rb"(?:%s)?\s*(?:>?From (?![ \t]*:)[^\n]*\n)?" % codecs.BOM_UTF8)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD_NAME = re.compile(rb"[!-9;-~]+[ \t]*:")
_FIELD = re.compile(rb"^%s.*(?:\n[ \t].*)*\n?" % _FIELD_NAME.pattern, re.MULTILINE)
# Most of a header block is these, such as what servers stamp on a mail, and nothing here reads their values.
_UNREAD_FIELD = re.compile(
    rb"\n(?:X-|Received|Return-Path|Delivered-To|DKIM-|ARC-|List-(?![Ii])|Sender|Errors-To|MIME-|User-Agent)"
    rb"[!-9;-~]*+:.*+(?:\n[ \t].*+)*+"
)
_BOUNDARY_END = re.compile(rb"(--)|[ \t\r]*(?:\n|\Z)")
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,100}/[\w.+-]{1,100}", re.ASCII)
_PARAMETER = re.compile(r"""[;\s]([\w-]++)(?:\*\d++)?\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))""")


class Part:
    """One part of a mail. Damage found while reading it goes to `warnings`, which the whole mail shares."""

    def __init__(self, raw: bytes, start: int, end: int, warnings: list[str], default_type: str) -> None:
        self._raw, self._end, self._warnings = raw, end, warnings
        self.head, self.fields, self._start = _read_head(raw, start, end, warnings)
        self.headers = {
            name.lower().rstrip(): values[0] for name, values in reversed(self.fields.headers.items())
        }
        self.content_type = self.header("content-type")
        media_type = _MEDIA_TYPE.match(self.content_type)
        self.type = media_type[0].lower() if media_type else default_type
        self.children: list[Part] = []

    def header(self, name: str) -> str:
        """The first value of the header with this lower-case name, unless it is an `_UNREAD_FIELD`."""
        return self.headers.get(name, "")

    def written_header(self, name: str) -> str:
        """As `header`, but with its encoded words not decoded."""
        if b"=?" not in self.head:
            return self.header(name)
        fields = parse_email(mask_words(self.head)).headers.items()
        return next((unmask_words(values[0]) for key, values in fields if key.lower().rstrip() == name), "")

    @property
    def subject(self) -> str:
        subject = self.header("subject")
        return decode_words(self.written_header("subject")) if is_garbled(subject) else subject

    @property
    def content_id(self) -> str:
        return self.header("content-id").strip("<> ")

    @property
    def is_marked_attached(self) -> bool:
        return self.header("content-disposition").lower().startswith("attachment")

    def parameter(self, name: str) -> str:
        """A Content-Type parameter."""
        found = _PARAMETER.findall(self.content_type)
        return "".join([quoted or bare for key, quoted, bare in found if key.lower() == name])

    def filename(self) -> str:
        disposition = self.header("content-disposition")
        has_name = "name" in (self.content_type + disposition).lower()
        return filename_in(self.head, self.content_type, disposition) if has_name else ""

    def content(self) -> bytes:
        encoding = self.header("content-transfer-encoding")
        return decode_transfer(self._raw[self._start : self._end], encoding, self._warnings)

    def text(self) -> str:
        content = self.content()[:_MOST_TEXT_BYTES]
        # Mail that names no character set, or claims ASCII, is mostly UTF-8 today.
        if self.parameter("charset").lower() in ("", "us-ascii", "utf-8"):
            with suppress(UnicodeDecodeError):
                return content.removeprefix(codecs.BOM_UTF8).decode()
        text, is_known = decode_text(content, self.content_type.partition(";")[2])
        if not is_known:
            self._warnings.append(notices.UNKNOWN_CHARSET)
        return text

    def split(self) -> Iterator["Part"]:
        """The parts between this multipart's boundaries."""
        raw, delimiter = self._raw, b"\n--" + self.parameter("boundary").encode()
        default_type = "message/rfc822" if self.type == "multipart/digest" else "text/plain"
        start, position = None, self._start - 1
        while (found := raw.find(delimiter, position, self._end)) >= 0:
            position = found + len(delimiter)
            line_end = _BOUNDARY_END.match(raw, position, self._end)
            if line_end is None:
                continue
            if start is not None:
                end = found - raw.endswith(b"\r", start, found)
                yield Part(raw, start, max(start, end), self._warnings, default_type)
            if line_end[1]:
                return
            start = line_end.end()
        self._warnings.append(notices.DAMAGED_STRUCTURE)
        if start is not None:
            yield Part(raw, start, self._end, self._warnings, default_type)


def read_top(raw: bytes, warnings: list[str]) -> Part:
    """The mail as one part, not yet split."""
    if len(raw) > LIMITS.mail_bytes:
        warnings.append(notices.MAIL_TOO_LARGE)
        raw = raw[: LIMITS.mail_bytes]
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    preamble = _PREAMBLE.match(raw)
    return Part(raw, preamble.end() if preamble else 0, len(raw), warnings, "text/plain")


def read_tree(raw: bytes, warnings: list[str]) -> Part:
    """The mail with its multiparts split. An attached mail stays one part."""
    top = read_top(raw, warnings)
    _grow(top, 0, LIMITS.mime_parts, warnings)
    return top


def _grow(part: Part, depth: int, room: int, warnings: list[str]) -> int:
    """Returns for how many more parts there is room."""
    if not part.type.startswith("multipart/"):
        return room
    for child in part.split():
        # Each level searches its whole content for boundaries, so depth multiplies the time.
        if room == 0 or depth == LIMITS.mime_depth:
            warnings.append(notices.TOO_MANY_PARTS)
            return room
        part.children.append(child)
        room = _grow(child, depth + 1, room - 1, warnings)
    if not part.children:
        part.type = "text/plain"
    return room


def header_fields(head: bytes) -> list[bytes]:
    """Each field of a header block, with its continuation lines."""
    return _FIELD.findall(head)


def _read_head(raw: bytes, start: int, end: int, warnings: list[str]) -> tuple[bytes, PyMail, int]:
    """A part's header block, the library's reading of it, and where the content starts."""
    if not _FIELD_NAME.match(raw, start, end):
        blank = _BLANK_LINE.match(raw, max(start - 1, 0), end)
        return b"", parse_email(b""), blank.end() if blank else start
    blank = _BLANK_LINE.search(raw, start, end)
    head_end, content_start = (blank.start() + 1, blank.end()) if blank else (end, end)
    head = _within_limits(raw[start:head_end], warnings)
    with suppress(ParseError):
        fields = parse_email(_UNREAD_FIELD.sub(b"", head))
        if not any(warning.kind == "unterminated-header-block" for warning in fields.warnings):
            return head, fields, content_start

    # Stray lines between fields are dropped; those after the last are content that lacks its blank line.
    warnings.append(notices.DAMAGED_HEADERS)
    intact = list(_FIELD.finditer(head))
    if intact and intact[-1].end() < len(head):
        content_start = start + intact[-1].end()
    head = b"".join(field[0] for field in intact)
    return head, parse_email(head), content_start


def _within_limits(head: bytes, warnings: list[str]) -> bytes:
    if len(head) < 4 * LIMITS.encoded_words:
        return head
    kept = head[: LIMITS.header_bytes]
    # The library searches to the field's end for the close of each encoded word, and tries each close.
    for mark in (b"=?", b"?="):
        if kept.count(mark) > LIMITS.encoded_words:
            fields = (field.split(mark)[: LIMITS.encoded_words + 1] for field in header_fields(kept))
            kept = b"".join(mark.join(pieces).removesuffix(b"\n") + b"\n" for pieces in fields)
    if len(kept) < len(head):
        warnings.append(notices.HEADERS_TOO_LARGE)
    return kept
