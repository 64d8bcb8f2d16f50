"""The accounts, their folders and the outbox, as last heard from the helper."""

from typing import Final, NamedTuple

from PySide6.QtCore import QObject, Signal

from helper.api.limits import LIMITS
from helper.api.mail_page import ListOutbox, Outbox
from helper.api.reads import FolderRow, ListFolders
from helper.api.setup import AccountDetails, DescribeAccounts
from maho.ui.crossing import CoreLink
from maho.ui.widgets.text import one_line


class Place(NamedTuple):
    """What the sidebar can lead to."""

    folder_id: str
    name: str
    picture: str


ALL_INBOXES: Final = Place("", "All inboxes", "mail/inbox")
OUTBOX: Final = Place("outbox", "Outbox", "mail/outbox")


def place_of(folder: FolderRow) -> Place:
    name = "Inbox" if folder.name == "INBOX" else one_line(folder.name)
    return Place(folder.id, name, f"mail/{folder.role or 'folder'}")


class Mailboxes(QObject):
    changed = Signal()

    def __init__(self, link: CoreLink, parent: QObject) -> None:
        super().__init__(parent)
        self.accounts: list[AccountDetails] = []
        self.folders: dict[str, FolderRow] = {}
        self.outbox = Outbox([], [])
        self._link = link

    async def refresh(self) -> None:
        """Raises MailError."""
        accounts = (await self._link.ask(DescribeAccounts())).accounts
        folders: dict[str, FolderRow] = {}
        cursor: str | None = ""
        while cursor is not None:
            page = await self._link.ask(ListFolders(cursor=cursor, max_chars=LIMITS.max_result_chars))
            folders |= {folder.id: folder for folder in page.folders}
            cursor = page.next_cursor
        outbox = await self._link.ask(ListOutbox())
        if (accounts, folders, outbox) != (self.accounts, self.folders, self.outbox):
            self.accounts, self.folders, self.outbox = accounts, folders, outbox
            self.changed.emit()

    @property
    def has_server(self) -> bool:
        return any(account.imap for account in self.accounts)

    def name_of(self, account_id: str) -> str:
        return next((one_line(one.row.name) for one in self.accounts if one.row.id == account_id), "")

    def path_of(self, folder: FolderRow) -> str:
        parent = self.folders.get(folder.parent_id or "")
        return f"{self.path_of(parent)}/{place_of(folder).name}" if parent else place_of(folder).name
