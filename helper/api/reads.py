"""Reads and their results. These types are also the agent tools' arguments and results."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from helper.api.flags import Role
from helper.api.frames import Request, Result
from helper.api.limits import LIMITS

AccountId = Annotated[str, Meta(description="Default: all.")]
Cursor = Annotated[str, Meta(description="The last next_cursor.")]
Limit = Annotated[int, Meta(ge=1, le=LIMITS.max_page_rows, description=f"Default {LIMITS.page_rows}.")]
MaxChars = Annotated[
    int,
    Meta(ge=1_000, le=LIMITS.max_result_chars, description=f"Default {LIMITS.result_chars}."),
]
Offset = Annotated[int, Meta(ge=0, description="The last next_offset.")]
Grouping = Literal["sender", "domain", "list", "month"]
AccountState = Literal["ok", "syncing", "error"]


class AccountRow(Struct):
    id: str
    name: str
    email: str
    state: AccountState
    error: str | None
    last_sync: str | None
    messages: int
    unread: int


class Accounts(Result):
    accounts: list[AccountRow]


class ListAccounts(Request[Accounts], frozen=True):
    pass


class Gap(Struct):
    """Something that a result could not cover."""

    account_id: str
    reason: str


class FolderRow(Result, kw_only=True):
    id: str
    account_id: str
    name: str
    parent_id: str | None
    role: Role | None = None
    messages: int
    unread: int


class Folders(Result, kw_only=True):
    folders: list[FolderRow]
    next_cursor: str | None
    incomplete: list[Gap] = []


class ListFolders(Request[Folders], frozen=True):
    account_id: AccountId = ""
    cursor: Cursor = ""
    max_chars: MaxChars | UnsetType = UNSET


class EmailRow(Result, kw_only=True):
    id: str
    account_id: str
    folder_id: str
    thread_id: str
    sender: str = field(name="from")
    to: list[str] | None = None
    subject: str
    date: str
    snippet: str
    flags: list[str]


class Emails(Result, kw_only=True):
    emails: list[EmailRow]
    total: int
    next_cursor: str | None
    incomplete: list[Gap] = []


class ListEmails(Request[Emails], frozen=True):
    folder_id: Annotated[str, Meta(description="Default: every inbox.")] = ""
    account_id: AccountId = ""
    unread: Annotated[bool, Meta(description="true: only unread mail.")] = False
    limit: Limit | UnsetType = UNSET
    cursor: Cursor = ""
    max_chars: MaxChars | UnsetType = UNSET


class InboxRow(Struct):
    """An account, with the unread mail of its inbox alone."""

    id: str
    name: str
    state: AccountState
    error: str | None
    last_sync: str | None
    unread: int


class Inboxes(Result, kw_only=True):
    accounts: list[InboxRow]
    total_unread: int
    # The newest unread.
    emails: list[EmailRow]
    incomplete: list[Gap] = []


class InboxSummary(Request[Inboxes], frozen=True):
    pass


class Matches(Emails, kw_only=True):
    status: Literal["done", "running"]
    total_capped: bool
    job_id: str = ""


class SearchEmails(Request[Matches], frozen=True):
    query: str
    account_id: AccountId = ""
    folder_id: str = ""
    sort: Literal["newest", "relevance"] = "newest"
    limit: Limit | UnsetType = UNSET
    cursor: Cursor = ""
    max_chars: MaxChars | UnsetType = UNSET
    deep: Annotated[
        bool,
        Meta(description="Ask the servers too: slow, for mail not yet synced. While `running`, call again."),
    ] = False


class Group(Struct):
    key: str
    count: int
    unread: int
    query: str


class Counts(Result, kw_only=True):
    total: int
    unread: int
    groups: list[Group]
    total_groups: int = 0
    next_cursor: str | None = None
    incomplete: list[Gap] = []


class CountEmails(Request[Counts], frozen=True):
    query: Annotated[str, Meta(description="As in mail_search_emails. Default: all mail.")] = ""
    account_id: AccountId = ""
    group_by: Grouping | UnsetType = UNSET
    limit: Limit | UnsetType = UNSET
    cursor: Cursor = ""
    max_chars: MaxChars | UnsetType = UNSET


class Arrivals(Result, kw_only=True):
    emails: list[EmailRow]
    # Others have arrived too, and the next call gives them at once.
    more: bool = False
    next_cursor: str
    incomplete: list[Gap] = []


class WaitForEmail(Request[Arrivals], frozen=True):
    query: Annotated[str, Meta(description="As in mail_search_emails. Default: any mail.")] = ""
    cursor: Annotated[str, Meta(description="next_cursor of the call before. Default: from now.")] = ""
    wait_s: Annotated[int, Meta(ge=0, le=LIMITS.wait_s)] = 25


class AttachmentRow(Struct):
    id: str
    filename: str
    type: str
    size: int


class Header(Struct):
    name: str
    value: str


class Email(EmailRow, kw_only=True):
    cc: list[str]
    bcc: list[str] = []
    reply_to: list[str]
    labels: list[str]
    attachments: list[AttachmentRow]
    headers: list[Header] | None = None
    raw_headers: str | None = None
    headers_truncated: bool = False
    body: str
    truncated: bool
    next_offset: int | None
    warnings: list[str]
    incomplete: list[Gap] = []


class GetEmail(Request[Email], frozen=True):
    email_id: str
    offset: Offset = 0
    format: Literal["text", "html"] = "text"
    max_chars: MaxChars | UnsetType = UNSET
    headers: Literal["raw", "parsed", "both"] | UnsetType = UNSET


class RawEmail(Result):
    base64: str
    size: int
    truncated: bool
    next_offset: int | None
    incomplete: list[Gap] = []


class GetRawEmail(Request[RawEmail], frozen=True):
    email_id: str
    offset: Offset = 0
    max_chars: MaxChars | UnsetType = UNSET


class Picture(Struct):
    type: str
    base64: str


class AttachmentContent(Result, kw_only=True):
    filename: str
    type: str
    size: int
    text: str | UnsetType = UNSET
    # MCP carries it as image content instead.
    image: Picture | UnsetType = UNSET
    truncated: bool
    next_offset: int | None
    warnings: list[str] = []
    incomplete: list[Gap] = []


class GetAttachment(Request[AttachmentContent], frozen=True):
    email_id: str
    attachment_id: Annotated[str, Meta(description="From mail_get_email's attachments.")]
    offset: Offset = 0
    max_chars: MaxChars | UnsetType = UNSET


class ThreadEmail(EmailRow, kw_only=True):
    body: str
    truncated: bool = False
    warnings: list[str] = []


class Thread(Result, kw_only=True):
    emails: list[ThreadEmail]
    total: int
    next_cursor: str | None
    incomplete: list[Gap] = []


class ListThread(Request[Thread], frozen=True):
    thread_id: str = ""
    email_id: Annotated[str, Meta(description="Any mail of the thread, in place of thread_id.")] = ""
    cursor: Cursor = ""
    max_chars: MaxChars | UnsetType = UNSET


class Otp(Result, kw_only=True):
    found: bool
    code: str = ""
    link: str = ""
    email_id: str = ""
    sender: str = field(default="", name="from")
    date: str = ""
    reason: str = ""
    incomplete: list[Gap] = []


class ExtractOtp(Request[Otp], frozen=True):
    email_id: Annotated[str, Meta(description="Look in this mail alone, whatever its age.")] = ""
    sender: Annotated[str, Meta(description="An address, or a domain with its subdomains.")] = ""
    account_id: AccountId = ""
    max_age_s: Annotated[int, Meta(ge=1)] = 600
    after: Annotated[str, Meta(description="An email id: only later mail counts. For a resent code.")] = ""
    wait_s: Annotated[int, Meta(ge=0, le=LIMITS.wait_s, description="Wait for it to arrive.")] = 0
