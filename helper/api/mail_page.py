"""Requests that only the person's own windows make. No agent tool leads to them."""

from typing import Literal

from msgspec import Struct

from helper.api.frames import Request, Result
from helper.api.reads import Email, EmailRow, Gap


class Revision(Result):
    number: int


class AwaitChange(Request[Revision], frozen=True):
    """Answers once any account, mail, queued change or send is not as it was at revision `since`."""

    # Default: answer at once.
    since: int = 0


class Scope(Struct, frozen=True):
    """Which mail a list holds. Default: every inbox."""

    folder_id: str = ""
    # With no folder, it searches all mail.
    query: str = ""
    thread_id: str = ""
    by_relevance: bool = False
    # Ask the servers too.
    deep: bool = False


class MailOrder(Result):
    # A 64-bit number for each mail, in the order of the list. Unless it is by relevance, they descend.
    slots: bytes
    # A slot means the same mail for as long as these stay the same.
    accounts: tuple[str, ...]
    incomplete: list[Gap]
    # Of a deep search.
    job_id: str = ""


class ListOrder(Request[MailOrder], frozen=True):
    scope: Scope
    # Default: all of it.
    limit: int | None = None
    # From an earlier answer for this scope. What the servers found then is used, however long ago.
    job_id: str = ""


class ListedMail(EmailRow, kw_only=True):
    labels: list[str]
    thread_size: int
    # It is a draft that an agent saved.
    by_agent: bool


class ListedMails(Result):
    # None for a mail that has gone.
    mails: list[ListedMail | None]


class MailsAt(Request[ListedMails], frozen=True):
    slots: bytes
    accounts: tuple[str, ...]
    # For the snippets to show.
    query: str = ""


class MailIds(Result):
    ids: list[str]


class IdsAt(Request[MailIds], frozen=True):
    slots: bytes
    accounts: tuple[str, ...]


class MailStanding(Result):
    """What can change about a mail."""

    row: ListedMail
    in_drafts: bool


class GetStanding(Request[MailStanding], frozen=True):
    email_id: str


class MailHtml(Struct):
    # Sanitised, with its styles.
    markup: str
    has_remote_pictures: bool
    # It was designed for a white page.
    sets_colours: bool


class ShownMail(Result):
    # With its whole body.
    email: Email
    html: MailHtml | None


class ShowMail(Request[ShownMail], frozen=True):
    email_id: str
    remote_pictures: bool = False


class MailPicture(Result):
    type: str
    content: bytes


class GetInlinePicture(Request[MailPicture], frozen=True):
    email_id: str
    content_id: str


class GetRemotePicture(Request[MailPicture], frozen=True):
    """Only from a public address. It goes through no proxy, so don't ask where one is set."""

    url: str


class UnfinishedSend(Struct):
    draft: EmailRow
    state: Literal["sending", "failed", "unknown"]
    reason: str


class QueuedWork(Struct):
    account_id: str
    description: str
    count: int


class Outbox(Result):
    sends: list[UnfinishedSend]
    queued: list[QueuedWork]


class ListOutbox(Request[Outbox], frozen=True):
    pass
