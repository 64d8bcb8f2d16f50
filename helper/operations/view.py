"""One account at one moment, as callers see it."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, Final

from helper.accounts.account import Account
from helper.api.flags import Flag, Role
from helper.api.reads import AccountRow, AccountState, Gap
from helper.operations.ids import Kind
from helper.store.reader import Reader
from helper.store.records import Folder, StoredMail, SyncState, Trait

_FLAG_NAMES: Final = [
    (flag.value, (flag.name or "").lower()) for flag in (Flag.UNREAD, Flag.STARRED, Flag.ANSWERED, Flag.DRAFT)
]


class View:
    def __init__(self, account: Account, reader: Reader) -> None:
        self.account = account
        self.reader = reader

    @cached_property
    def folders(self) -> list[Folder]:
        return self.reader.folders()

    @cached_property
    def sync(self) -> SyncState:
        return self.reader.state()

    def folders_with(self, *roles: Role) -> list[Folder]:
        return [folder for folder in self.folders if folder.role in roles]

    @cached_property
    def own_folders(self) -> set[int]:
        return {folder.id for folder in self.folders_with(Role.SENT, Role.DRAFTS)}

    def account_row(self) -> AccountRow:
        account, sync = self.account, self.sync
        error = sync.error or sync.folder_error
        state: AccountState = "error" if error else "syncing" if self.gap() else "ok"
        return AccountRow(
            account.id, account.name, account.email, state, error, self._last_sync, sync.messages, sync.unread
        )

    @property
    def to_download(self) -> int:
        return self.sync.missing + self.sync.unfinished

    def gap(self) -> Gap | None:
        if error := self.sync.error or self.sync.folder_error:
            return Gap(self.account.id, f"{error} Last synced: {self._last_sync or 'never'}.")
        if self.to_download:
            return Gap(self.account.id, f"Sync is running, with at least {self.to_download} mails to go.")
        if not self.sync.caught_up:
            return Gap(self.account.id, "Sync is running.")
        if backlog := self.sync.backlog:
            return Gap(self.account.id, f"Search may miss text in {backlog} mails that are being indexed.")
        return None

    def row(self, mail: StoredMail) -> dict[str, Any]:
        """The fields of an EmailRow."""
        account_id, summary = self.account.id, mail.summary
        flags = [name for bit, name in _FLAG_NAMES if mail.flags & bit]
        if mail.traits & Trait.ATTACHMENT:
            flags.append("attachment")
        own = mail.folder in self.own_folders or mail.sender in self.account.addresses
        return {
            "id": Kind.EMAIL.spell(account_id, mail.id),
            "account_id": account_id,
            "folder_id": Kind.FOLDER.spell(account_id, mail.folder),
            "thread_id": Kind.THREAD.spell(account_id, mail.thread),
            "sender": summary.sender,
            "to": summary.to if own else None,
            "subject": summary.subject,
            "date": summary.date,
            "snippet": summary.snippet,
            "flags": flags,
        }

    @property
    def _last_sync(self) -> str | None:
        seconds = self.sync.last_sync
        return datetime.fromtimestamp(seconds).astimezone().isoformat() if seconds else None


def gaps(views: Sequence[View]) -> list[Gap]:
    return [gap for view in views if (gap := view.gap())]


def find_mail(views: Sequence[View], email_id: str) -> tuple[View, StoredMail]:
    account_id, number = Kind.EMAIL.read(email_id)
    for view in views:
        if view.account.id == account_id and (key := view.reader.key_of(number)) is not None:
            return view, view.reader.mails([key])[0]
    raise Kind.EMAIL.unknown(email_id)


def find_folder(views: Sequence[View], folder_id: str) -> tuple[View, Folder]:
    account_id, number = Kind.FOLDER.read(folder_id)
    for view in views:
        for folder in view.folders if view.account.id == account_id else ():
            if folder.id == number:
                return view, folder
    raise Kind.FOLDER.unknown(folder_id)
