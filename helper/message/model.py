"""A mail as Maho understands it. The store keeps these, so a change of field needs a new `VERSION`."""

from datetime import datetime
from typing import Final

from msgspec import Struct

from helper.message import notices

# Stored beside each parsed mail, so that mail can be read again when parsing improves.
VERSION: Final = 3


class Address(Struct, frozen=True, array_like=True):
    name: str
    address: str


class Attachment(Struct, frozen=True):
    id: str
    filename: str
    type: str
    size: int


class NamedLink(Struct, frozen=True, array_like=True):
    """A link whose text names a domain."""

    domain: str
    address: str


class ParsedMail(Struct, omit_defaults=True):
    subject: str = ""
    sender: Address | None = None
    to: list[Address] = []
    cc: list[Address] = []
    bcc: list[Address] = []
    reply_to: list[Address] = []
    date: datetime | None = None
    message_id: str = ""
    # References and In-Reply-To, oldest first, without angle brackets.
    references: list[str] = []
    list_id: str = ""
    bulk: bool = False
    dmarc_failed: bool = False
    body: str = ""
    named_links: list[NamedLink] = []
    attachments: list[Attachment] = []
    warnings: list[str] = []

    @property
    def defeats_parser(self) -> bool:
        """Then its source must not be parsed for a read, where a crash or a hang would end the helper."""
        return notices.UNPARSED in self.warnings
