"""One account at one moment, as callers see it."""

import time
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, Final

from helper.api.flags import Flag, Role
from helper.api.ids import Kind
from helper.api.reads import AccountRow, AccountState, Gap
from helper.store.copy import Copy
from helper.store.faults import Damaged
from helper.store.reader import Reader
from helper.store.records import Folder, FolderKind, StoredMail, SyncState, Trait

_FLAG_NAMES: Final = [
    (flag.value, (flag.name or "").lower()) for flag in (Flag.UNREAD, Flag.STARRED, Flag.ANSWERED, Flag.DRAFT)
]

_CURRENT_S: Final = 300
_REBUILDING: Final = "A file of this account's is damaged on the disk. Maho is rebuilding it."
_PAUSED: Final = (
    "Sync is paused: the disk that holds Maho's mail is full, or nearly. Free some space, and it resumes."
)


class View:
    def __init__(self, copy: Copy, reader: Reader) -> None:
        self.account = copy.account
        self._copy = copy
        self.reader = reader

    @cached_property
    def folders(self) -> list[Folder]:
        return self.reader.folders()

    @cached_property
    def sync(self) -> SyncState:
        """With what the copy can't record of itself."""
        copy, sync = self._copy, self.reader.state()
        sync.caught_up &= not copy.stale
        fault = copy.fault
        is_held_up = copy.paused and (copy.account.imap or fault or sync.backlog)
        troubles = [
            _REBUILDING if isinstance(fault, Damaged) else str(fault or ""),
            _PAUSED if is_held_up else sync.error,
        ]
        sync.error = " ".join(filter(None, troubles)) or None
        return sync

    @property
    def _error(self) -> str | None:
        return " ".join(filter(None, [self.sync.error or self.sync.folder_error, self._copy.loss])) or None

    def folders_with(self, role: Role) -> list[Folder]:
        return [folder for folder in self.folders if folder.role == role]

    @cached_property
    def own_folders(self) -> set[int]:
        return self.reader.own_folders()

    def account_row(self) -> AccountRow:
        account, sync = self.account, self.sync
        error = self._error
        state: AccountState = "error" if error else "syncing" if self._lag() else "ok"
        return AccountRow(
            account.id, account.name, account.email, state, error, self._last_sync, sync.messages, sync.unread
        )

    @property
    def to_download(self) -> int:
        missing = self.sync.missing
        if missing and any(folder.kind == FolderKind.ALL for folder in self.folders):
            # Gmail lists a mail under each of its labels, and once more in All Mail.
            missing = max(f.missing for f in self.folders if not f.junk)
            missing += sum(f.missing for f in self.folders if f.junk)
        return missing + self.sync.unfinished

    @property
    def _is_current(self) -> bool:
        """A pass has ended well, and lately: the machine may have slept since."""
        return bool(self.sync.caught_up and not (self._is_old or self._error))

    @property
    def _is_old(self) -> bool:
        last_sync = self.sync.last_sync
        return bool(self.account.imap and last_sync and time.time() - last_sync > _CURRENT_S)

    @property
    def why_behind(self) -> str | None:
        """If the copy may lack a mail or a folder that the account has."""
        return self._lag() if self.to_download or not self._is_current else None

    def gap(self) -> Gap | None:
        reason = " ".join(filter(None, [self._lag(), self.sync.notice]))
        return Gap(self.account.id, reason) if reason else None

    def staleness(self) -> list[Gap]:
        """For a result about one mail, which a download or a backlog takes nothing from."""
        return gaps([self]) if self.sync.error or self._is_old else []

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

    def _lag(self) -> str | None:
        age = f" Last synced: {self._last_sync or 'never'}." if self.account.imap else ""
        if error := self._error:
            return error + age
        if self.to_download:
            return f"Sync is running, with at least {self.to_download} mails to go."
        if not self._is_current:
            return f"Sync is running.{age}"
        if backlog := self.sync.backlog:
            return f"Search may miss text in {backlog} mails that are being indexed."
        return None

    @property
    def _last_sync(self) -> str | None:
        seconds = self.sync.last_sync
        return datetime.fromtimestamp(seconds).astimezone().isoformat() if seconds else None


def gaps(views: Sequence[View]) -> list[Gap]:
    return [gap for view in views if (gap := view.gap())]
