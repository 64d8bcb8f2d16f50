"""Tells mail from other files by how they begin."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from helper.accounts.archives.mbox import HEADER_LINE, is_mbox, without_preamble
from helper.api.limits import KIB

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_HEAD_BYTES = 64 * KIB
_END_OF_HEADERS = re.compile(rb"\n\r*\n")
_MAIL_HEADER = re.compile(
    rb"^(from|to|date|subject|message-id|received|return-path|delivered-to|mime-version|content-type) *:",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNATURES: dict[bytes | tuple[bytes, ...], str] = {
    b"PK\x03\x04": "a zip file; if it holds mail, unpack it and import the folder",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd"): "compressed; unpack it first",
    b"!BDN": "an Outlook PST or OST file; convert it to mbox first, for example with readpst",
    b"\xd0\xcf\x11\xe0": "an Outlook .msg or Office file; save the mail as .eml instead",
    (BOM_UTF16_LE, BOM_UTF16_BE): "UTF-16 text; export the mail again, or save it as UTF-8",
    b"// <!-- <mdb:mork": "Thunderbird's index; import the file of the same name without .msf",
}


def read_head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def open_lines(path: Path) -> BinaryIO:
    """The file, with LF for CR if that alone ends its lines."""
    return path.open("rb") if b"\n" in read_head(path) else io.BufferedReader(_ReturnsAsLineFeeds(path))


class _ReturnsAsLineFeeds(io.FileIO):
    def readinto(self, buffer: "WriteableBuffer") -> int:
        content = self.read(len(view := memoryview(buffer))).replace(b"\r", b"\n")
        view[: len(content)] = content
        return len(content)


def why_not_mail(path: Path, head: bytes, expected: bool) -> str | None:
    """What the file is instead, to follow "it is". A file that is `expected` to be mail needs less proof."""
    head = without_preamble(head)
    if not head.strip():
        return "empty"
    for signature, what in _SIGNATURES.items():
        if head.startswith(signature):
            return what
    if head[257:263] in (b"ustar\0", b"ustar "):
        return "a tar file; unpack it first"
    if path.suffix == ".emlx":
        return "from Apple Mail's own store; use Mailbox > Export Mailbox there, and import the result"
    if is_mbox(head):
        return None
    names = {name.lower() for name in _MAIL_HEADER.findall(_END_OF_HEADERS.split(head, maxsplit=1)[0])}
    if names and (expected or (HEADER_LINE.match(head) and b"from" in names and len(names) > 1)):
        return None
    return "not mail in mbox or .eml form"
