"""What a file is. Senders' types are unreliable, so its content counts first, and then its name too."""

import codecs
import re
from enum import Enum, auto
from typing import Final

from helper.message.files import File

UTF16_MARKS: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_START_BYTES: Final = 4_096
_HEADER_BYTES: Final = 65_536
_PICTURES: Final = {
    "image/png": re.compile(rb"\x89PNG\r\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
# Office keeps an encrypted DOCX or XLSX in its older container, under this name.
_OLE: Final = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_PACKAGE: Final = "EncryptedPackage".encode("utf-16-le")
_BINARY: Final = re.compile(rb"[\x00-\x06\x10-\x19]")
_HTML: Final = re.compile(rb"(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b")
# A header that only mail has, and later in the same block a sender's address.
_MAIL: Final = re.compile(
    rb"(received|return-path|delivered-to|mime-version|message-id):.*+\n"
    rb"((?:[\w-]++:|[ \t]).*+\n)*?from:.*(\n[ \t].*)?@"
)


class Kind(Enum):
    PDF = auto()
    ZIP = auto()
    CALENDAR = auto()
    HTML = auto()
    MAIL = auto()
    PLAIN = auto()
    ENCRYPTED = auto()
    OTHER = auto()


def picture_type(content: bytes) -> str | None:
    """The media type, if it is a picture of a kind that models take."""
    return next((name for name, magic in _PICTURES.items() if magic.match(content)), None)


def kind_of(file: File) -> Kind:
    def claims(media_type: str, *suffixes: str) -> bool:
        return media_type in file.type or file.filename.lower().endswith(suffixes)

    start = file.content[:_START_BYTES].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    if start.startswith(b"%pdf-") or (claims("/pdf", ".pdf") and b"%pdf-" in start):
        return Kind.PDF
    if file.content.startswith(b"PK\x03\x04"):
        return Kind.ZIP
    if (
        (file.content.startswith(_OLE) and _ENCRYPTED_PACKAGE in file.content)
        or start.startswith(b"-----begin pgp message")
        or claims("/pgp-encrypted", ".gpg")
    ):
        return Kind.ENCRYPTED
    if file.type == "message/rfc822":
        return Kind.MAIL
    is_wide = file.content.startswith(UTF16_MARKS) or file.charset.lower().startswith("utf-16")
    # RTF and SVG are written as text, but their source isn't what a person sees.
    if (_BINARY.search(start) and not is_wide) or start.startswith(b"{\\rtf") or claims("image/", ".svg"):
        return Kind.OTHER
    if start.startswith(b"-----begin pgp signature"):  # Its letters would only give false hits.
        return Kind.OTHER
    if start.startswith(b"begin:vcalendar"):
        return Kind.CALENDAR
    if claims("html", ".html", ".htm", ".xhtml") or _HTML.match(start):
        return Kind.HTML
    if claims("message/global", ".eml") or _MAIL.match(file.content[:_HEADER_BYTES].lstrip().lower()):
        return Kind.MAIL
    return Kind.PLAIN
