"""Writes. Asking for one only prepares it; `Commit` carries it out. The agent tools take these."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Raw, Struct, UnsetType, field

from helper.api.frames import Done, Request, Result
from helper.api.limits import LIMITS
from helper.api.previews import Preview
from helper.api.reads import AccountState


class Prepared(Result):
    # Names the bytes and ids of the preview. It can be committed once.
    plan: str
    # None where the write has happened already, and `settled` is its result.
    preview: Preview | None
    settled: Raw = Raw(b"null")
    account_ids: tuple[str, ...] = ()


class Commit(Request[Result], frozen=True):
    """Answers with the result of the write that was prepared."""

    plan: str
    unticked: tuple[int, ...] = ()


class Discard(Request[Done], frozen=True):
    plan: str


Addresses = Annotated[list[str], Meta(max_length=LIMITS.recipients)]
Paths = Annotated[list[str], Meta(max_length=LIMITS.attachments, description="Full paths of local files.")]
EmailIds = Annotated[list[str], Meta(max_length=LIMITS.changed_mails)]
Labels = Annotated[list[str], Meta(max_length=LIMITS.labels)]
Query = Annotated[str, Meta(description="In place of email_ids, as in mail_search_emails.")]
Confirm = Annotated[bool, Meta(description="Needed for Trash, once the person has agreed.")]
Target = Literal["inbox", "archive", "spam", "trash"]


class DraftText(Struct):
    sender: str = field(name="from")
    to: list[str]
    cc: list[str]
    bcc: list[str]
    subject: str
    body: str
    truncated: bool
    attachments: list[str]


class DraftSaved(Result, kw_only=True):
    draft_id: str
    preview: DraftText
    note: str


class SaveDraft(Request[Prepared], frozen=True):
    to: Addresses = []
    cc: Addresses = []
    bcc: Addresses = []
    subject: str = ""
    body: str = ""
    format: Literal["text", "markdown"] = "text"
    sender: Annotated[str, Meta(description="One of the person's addresses.")] = field(
        default="", name="from"
    )
    account_id: str = ""
    attachment_paths: Paths = []
    in_reply_to: Annotated[str, Meta(description="The id of the mail to reply to.")] = ""
    reply_all: bool = False
    forward: Annotated[str, Meta(description="The id of the mail to forward.")] = ""
    as_eml: Annotated[bool, Meta(description="Forward it as an attachment.")] = False


class UpdateDraft(Request[Prepared], frozen=True):
    draft_id: str
    to: Addresses | UnsetType = UNSET
    cc: Addresses | UnsetType = UNSET
    bcc: Addresses | UnsetType = UNSET
    subject: str | UnsetType = UNSET
    body: str | UnsetType = UNSET
    format: Literal["text", "markdown"] | UnsetType = UNSET
    sender: str | UnsetType = field(default=UNSET, name="from")
    attachment_paths: Paths | UnsetType = UNSET
    add_attachment_paths: Paths = []
    # Models send "" for what they mean to leave alone.
    clear: list[Literal["subject", "body"]] = []


class Sent(Result, kw_only=True):
    outcome: Literal["sent", "failed", "unknown"]
    # What it means and what to do next. It holds nothing of the mail.
    note: str
    # These may.
    reason: str = ""
    accepted: list[str] = []
    refused: list[str] = []


class Send(Request[Prepared], frozen=True):
    draft_id: str


class Problem(Struct):
    id: str
    reason: str


class Changed(Result, kw_only=True):
    done: int
    queued: int
    failed: int
    skipped: int
    problems: list[Problem]
    problems_truncated: bool = False


class TriageAction(Struct, frozen=True, forbid_unknown_fields=True):
    email_ids: EmailIds = []
    query: Query = ""
    read: bool | UnsetType = UNSET
    starred: bool | UnsetType = UNSET
    add_labels: Labels = []
    remove_labels: Labels = []
    folder_id: str = ""
    target: Target | UnsetType = UNSET
    reason: Annotated[str, Meta(description="Why, for the person to read.")] = ""


class Triage(Request[Prepared], frozen=True):
    actions: Annotated[list[TriageAction], Meta(min_length=1, max_length=LIMITS.triage_actions)]
    confirm: Confirm = False


class FlagMail(Request[Prepared], frozen=True):
    email_ids: EmailIds = []
    query: Query = ""
    read: bool | UnsetType = UNSET
    starred: bool | UnsetType = UNSET
    add_labels: Labels = []
    remove_labels: Labels = []


class MoveMail(Request[Prepared], frozen=True):
    email_ids: EmailIds = []
    query: Query = ""
    folder_id: str = ""
    target: Target | UnsetType = UNSET
    confirm: Confirm = False


class Undo(Request[Changed], frozen=True):
    """The person's own, so it needs no approval."""

    plan: str


class OutcomeOf(Request[Changed], frozen=True):
    """How far the journal has come with a flag, move or triage."""

    plan: str


class FolderMade(Result):
    folder_id: str
    # The server is out of reach, and will be told later.
    queued: bool = False


class CreateFolder(Request[Prepared], frozen=True):
    name: str
    account_id: str = ""
    parent_id: str = ""


class FilesSaved(Result):
    paths: list[str]


class SaveAttachment(Request[Prepared], frozen=True):
    email_ids: Annotated[list[str], Meta(min_length=1, max_length=LIMITS.max_page_rows)]
    attachment_id: str = ""
    filename: Annotated[str, Meta(description="A pattern such as *.pdf, in place of attachment_id.")] = ""


class AccountChanged(Result, kw_only=True):
    account_id: str
    state: AccountState | None = None
    error: str = ""
    note: str = ""


class ProposeAccount(Request[Prepared], frozen=True):
    email: str
    imap: Annotated[str, Meta(description="imaps://host:port, or imap:// for STARTTLS. Default: found.")] = ""
    smtp: Annotated[str, Meta(description="smtps://host:port, or smtp:// for STARTTLS.")] = ""


class ReconnectAccount(Request[Prepared], frozen=True):
    account_id: str = ""


class DeleteAccount(Request[Prepared], frozen=True):
    account_id: str
