"""A letter is a mail as the person's composer holds it. No agent tool leads to these requests."""

from typing import Final, Literal

from msgspec import Struct

from helper.api.frames import Request, Result
from helper.api.writes import Prepared

Purpose = Literal["reply", "reply_all", "forward", "forward_as_eml", "edit", "write_again"]

# Why a letter can't replace its draft. Without its draft_id it can still be saved.
DRAFT_GONE: Final = (
    "This draft has been changed, moved or sent since you opened it. Look in Drafts, Sent and the outbox"
    " before you keep your text as a new mail."
)


class Enclosure(Struct, frozen=True, omit_defaults=True):
    """A file at `path`, or else one in the mail `email_id`."""

    filename: str
    size: int
    path: str = ""
    email_id: str = ""
    # Among that mail's files. None is the mail itself.
    index: int | None = None


class Letter(Struct, frozen=True, omit_defaults=True):
    """All that goes out, with nothing left to add. It is stored while unsaved."""

    account_id: str = ""
    sender: str = ""
    # As typed, with commas between the addresses.
    to: str = ""
    cc: str = ""
    bcc: str = ""
    subject: str = ""
    # With the signature, and whatever it quotes or forwards.
    body: str = ""
    markdown: bool = False
    enclosures: tuple[Enclosure, ...] = ()
    # Message-IDs, oldest first. A reply is to the last.
    references: tuple[str, ...] = ()
    is_reply: bool = False
    # The id of the mail to mark as answered.
    answers: str = ""
    # The draft that saving replaces.
    draft_id: str = ""


class StartedLetter(Result):
    letter: Letter
    warnings: list[str]


class StartLetter(Request[StartedLetter], frozen=True):
    purpose: Purpose
    email_id: str


class SaveLetter(Request[Prepared], frozen=True):
    """Committing it answers with a DraftSaved, whose files are the enclosures in their order."""

    letter: Letter


class Sender(Struct, frozen=True):
    account_id: str
    address: str
    name: str
    # As it ends a letter, or "".
    signature: str


class Senders(Result):
    senders: list[Sender]


class ListSenders(Request[Senders], frozen=True):
    pass


class Suggestions(Result):
    # Each as it would be typed.
    recipients: list[str]


class SuggestRecipients(Request[Suggestions], frozen=True):
    typed: str
