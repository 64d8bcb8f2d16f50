"""What goes into the store and comes out of it."""

from enum import IntEnum
from typing import Final

from msgspec import Struct

from helper.api.flags import Role

# A mail's key is its date in seconds, shifted by this, plus a counter.
COUNTER_BITS: Final = 20
ABOVE_EVERY_UID: Final = 1 << 32
# Above every key.
END_OF_TIME: Final = (1 << 63) - 1


class Trait(IntEnum):
    """Bits of `mails.traits`."""

    ATTACHMENT = 1
    BULK = 2
    # Only the start of this large mail is here so far.
    UNFINISHED = 4
    # Only its start will ever be.
    OVERSIZED = 8
    # Its attachments are yet to be indexed, or it is to be parsed again.
    BACKLOG = 16


class Visibility(IntEnum):
    GONE = 0
    JUNK = 1
    NORMAL = 2


class FolderKind(IntEnum):
    """In the order in which they stand for a mail that is in several."""

    PLAIN = 0
    # Proton's labels. A mail in one is always in a plain folder too.
    TAG = 1
    # Gmail's labels, and its All Mail, which holds whatever isn't in Spam or Trash.
    LABEL = 2
    ALL = 3


class Summary(Struct, array_like=True):
    """What a row shows, ready made."""

    sender: str
    to: list[str]
    subject: str
    date: str
    snippet: str


class StoredMail(Struct):
    key: int
    id: int
    thread: int
    folder: int
    flags: int
    traits: int
    received: int
    content: int
    sender: str
    summary: Summary


class Place(Struct, frozen=True):
    folder: int
    uidvalidity: int
    uid: int


class Listed(Struct, frozen=True):
    """What a server's listing says of one mail."""

    uid: int
    flags: int
    keywords: str
    # 0 where the server hasn't said yet.
    size: int
    server_id: int | None = None


class FolderSpec(Struct, frozen=True):
    parts: tuple[str, ...]
    server_name: str | None
    role: Role | None
    kind: FolderKind = FolderKind.PLAIN


class Folder(Struct):
    id: int
    server_name: str | None
    path: str
    name: str
    parent: int | None
    role: str | None
    junk: int
    uidvalidity: int | None
    modseq: int | None
    error: str | None
    messages: int
    unread: int
    missing: int
    kind: int
    listed_to: int | None

    @property
    def label(self) -> str:
        """The label that it stands for, if any."""
        if self.kind == FolderKind.TAG:
            return self.path.partition("/")[2]
        return self.path if self.kind == FolderKind.LABEL and not self.junk else ""


class SyncState(Struct):
    caught_up: int
    error: str | None
    needs_sign_in: int
    last_sync: int | None
    added: int
    messages: int
    unread: int
    unfinished: int
    backlog: int
    missing: int
    folder_error: str | None
    notice: str | None
