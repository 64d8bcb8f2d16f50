"""Where providers depart from the standard. docs/sync.md gives the source of each.

A provider is known by what its server says, so that it is known under any domain.
"""

import re
from collections.abc import Collection
from typing import Final, NamedTuple

from helper.accounts.account import Account
from helper.accounts.roles import FolderPath
from helper.api.flags import Role
from helper.store.records import FolderKind

# 163 refuses to open a folder for a client that hasn't said who it is, and Google asks for it.
CLIENT_ID: Final = '("name" "Maho")'

# They file a copy in Sent: Microsoft maybe minutes later, and under another Message-ID.
_FILING_SMTP_HOSTS: Final = {
    "smtp.gmail.com",
    "smtp.googlemail.com",
    "smtp.office365.com",
    "smtp-mail.outlook.com",
}


class Dialect(NamedTuple):
    name: str = "The server"
    # The FETCH item that is the same for a mail in every folder.
    id_item: str = ""
    # Past these in a day, it locks the account out.
    daily_bytes: int | None = None
    # RFC 9738. It cuts a longer answer short, a search's too.
    mails_a_command: int | None = None
    # A folder with just so many mails may hold older ones that IMAP doesn't show.
    folder_windows: tuple[int, ...] = ()
    trusts_copyuid: bool = True
    exact_sizes: bool = True
    # The folder inside which labels are folders. None where they are keywords.
    label_root: FolderPath | None = None

    @property
    def folders_are_labels(self) -> bool:
        """As on Gmail, where every folder but Spam and Trash is a view of All Mail."""
        return self.label_root == ()

    def kind_of(self, parts: FolderPath, flags: Collection[str], role: Role | None) -> FolderKind | None:
        """None for a folder that only repeats others, and isn't synced."""
        if self.folders_are_labels:
            if {"\\flagged", "\\important"} & set(flags):
                return None
            return FolderKind.ALL if "\\all" in flags else FolderKind.PLAIN if role else FolderKind.LABEL
        if self.label_root:
            if parts in {("All Mail",), ("Starred",)}:
                return None
            return FolderKind.TAG if parts[:1] == self.label_root else FolderKind.PLAIN
        return FolderKind.PLAIN


_GMAIL: Final = Dialect(
    "Gmail",
    id_item="X-GM-MSGID",
    daily_bytes=2_500_000_000,
    folder_windows=(1_000, 2_000, 5_000, 10_000),
    label_root=(),
)
_EXCHANGE: Final = Dialect("Microsoft", exact_sizes=False)
_YAHOO: Final = Dialect("Yahoo", mails_a_command=1_000, folder_windows=(10_000,), trusts_copyuid=False)
_PROTON: Final = Dialect("Proton", label_root=("Labels",))


def dialect_of(greeting: bytes, capabilities: Collection[bytes]) -> Dialect:
    """From the capabilities after sign-in, in upper case."""
    if b"X-GM-EXT-1" in capabilities:
        dialect = _GMAIL
    elif b"XYMHIGHESTMODSEQ" in capabilities:
        dialect = _YAHOO
    elif b"Microsoft Exchange" in greeting:
        dialect = _EXCHANGE
    elif re.search(rb"Proton ?Mail Bridge", greeting):
        dialect = _PROTON
    else:
        dialect = Dialect()
    if limit := re.search(rb"\bMESSAGELIMIT=([1-9]\d{2,8})\b", b" ".join(capabilities)):
        return dialect._replace(mails_a_command=int(limit[1]))
    return dialect


def files_sent_mail(account: Account) -> bool:
    return account.smtp is not None and account.smtp.host in _FILING_SMTP_HOSTS


def is_deleted_parent(refusal: str) -> bool:
    """Dovecot goes on listing a deleted folder that has children, and doesn't mark it as unselectable."""
    return bool(re.search(r"\[NONEXISTENT\]|Mailbox doesn't exist", refusal, re.I))


def blames_gone_mail(refusal: str) -> bool:
    """Dovecot moves none of a command's mails if another program has just deleted one."""
    return "[EXPUNGEISSUED]" in refusal.upper()


class Setback(NamedTuple):
    meaning: str
    # How long to stay away.
    rest_s: float = 0


def setback_in(said: str) -> Setback | None:
    """What a refusal means, if it is about the account as a whole and will pass."""
    if re.search(r"exceeded (command or )?bandwidth limits", said, re.I):
        return Setback("Gmail has paused the account's IMAP, for up to a day.", 3_600)
    if hint := re.search(r"throttled\. Suggested Backoff Time: (\d{1,9})", said, re.I):
        return Setback("Microsoft has asked for a pause.", min(int(hint[1]) / 1000 + 1, 3_600))
    if re.search(r"too many simultaneous connections", said, re.I):
        return Setback("Other mail programs hold all the connections that the account may have.", 120)
    if re.search(r"authenticated but not connected", said, re.I):
        return Setback("IMAP may be turned off for the mailbox, or the address is only an alias of it.")
    return None
