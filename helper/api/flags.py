"""What a mailbox says about a mail and about a folder."""

from enum import IntFlag, StrEnum


class Flag(IntFlag):
    """The values are stored."""

    UNREAD = 1
    STARRED = 2
    ANSWERED = 4
    DRAFT = 8
    DELETED = 16


class Role(StrEnum):
    INBOX = "inbox"
    SENT = "sent"
    DRAFTS = "drafts"
    ARCHIVE = "archive"
    SPAM = "spam"
    TRASH = "trash"
