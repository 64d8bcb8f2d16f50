"""What the person is shown before a write, built from what will really happen. Its text is untrusted."""

from typing import Literal

from msgspec import Struct


class Recipient(Struct):
    field: Literal["to", "cc", "bcc"]
    name: str
    address: str
    # The person has written to this address before, or it is their own.
    known: bool


class OutgoingFile(Struct):
    filename: str
    type: str
    size: int
    # The path that it was read from, or words for where it came from.
    source: str
    # All that an attached mail says.
    text: str = ""


class MessagePreview(Struct, tag=True):
    action: Literal["save", "update", "send"]
    account: str
    sender: str
    recipients: list[Recipient]
    subject: str
    # Whole, with the signature and whatever it quotes or forwards.
    body: str
    # The address of each link in the HTML that goes out.
    links: list[str]
    attachments: list[OutgoingFile]
    warnings: list[str]


class AffectedMail(Struct):
    sender: str
    subject: str
    date: str
    account: str
    folder: str


class Action(Struct):
    # Such as "Move to Archive" or "Mark as read, star".
    description: str
    # The agent's own words.
    reason: str
    # The query that chose the mails, if one did.
    query: str
    to_trash: bool
    mails: list[AffectedMail]


class ChangesPreview(Struct, tag=True):
    """Its rows are numbered from 0, through the mails of each action in turn."""

    actions: list[Action]
    # What was asked for but can't be done, and is left out.
    problems: list[str]


class FolderPreview(Struct, tag=True):
    account: str
    path: str


class SavedFile(Struct):
    filename: str
    type: str
    size: int
    sender: str
    subject: str


class FilesPreview(Struct, tag=True):
    directory: str
    files: list[SavedFile]


class AccountPreview(Struct, tag=True):
    action: Literal["add", "reconnect", "delete"]
    email: str
    imap: str
    smtp: str
    messages: int


class ImpossiblePreview(Struct, tag=True):
    """Nothing can be done. Approving only lets a caller who may not read mail learn why."""

    reason: str


Preview = MessagePreview | ChangesPreview | FolderPreview | FilesPreview | AccountPreview | ImpossiblePreview
