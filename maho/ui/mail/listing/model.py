"""A list of any length. It asks the helper for the rows near those in sight, and forgets the rest."""

import asyncio
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from helper.api.errors import MailError
from helper.api.mail_page import ListedMail, MailsAt
from maho.ui.crossing import CoreLink
from maho.ui.mail.listing.order import Order
from maho.ui.mail.wording import correspondent, short_date, subject_of
from maho.ui.widgets.text import counted, one_line

Index = QModelIndex | QPersistentModelIndex

ROWS_HELD: Final = 500
_ROWS_AHEAD: Final = 20
_ROOT: Final = QModelIndex()
_FLAGS: Final = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class MailModel(QAbstractListModel):
    def __init__(self, link: CoreLink, parent: QObject) -> None:
        super().__init__(parent)
        self.order = Order()
        # By slot, the longest held first.
        self.held: dict[int, ListedMail | None] = {}
        self._link = link
        self._query = ""
        self._fresh: set[int] = set()
        self._in_sight = range(0)
        self._fetching: asyncio.Task[None] | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        return _spoken(mail) if (mail := self.mail_at(index.row())) else "Loading"

    def mail_at(self, row: int) -> ListedMail | None:
        return self.held.get(self.order.slots[row]) if 0 <= row < len(self.order) else None

    async def fetch(self, order: Order, slots: Sequence[int], query: str) -> dict[int, ListedMail | None]:
        answer = await self._link.ask(MailsAt(array("q", slots).tobytes(), order.accounts, query))
        return dict(zip(slots, answer.mails, strict=True))

    def replace(self, order: Order, query: str, rows: dict[int, ListedMail | None]) -> None:
        """Rows that are held stay on show until they have been fetched again."""
        if self._fetching:
            self._fetching.cancel()
            self._fetching = None
        if (order.accounts, query) != (self.order.accounts, self._query):
            self.held.clear()
        self._query = query
        self._fresh.clear()
        before, after = len(self.order), len(order)
        # To Qt only the end moves. The view then puts its selection and position back.
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
        self.order = order
        if after > before:
            self.endInsertRows()
        elif after < before:
            self.endRemoveRows()
        self._hold(rows)

    def look_at(self, rows: range) -> None:
        self._in_sight = rows
        if (self._fetching is None or self._fetching.done()) and self._missing(_ROWS_AHEAD // 2):
            self._fetching = self._link.spawn(self._fetch_missing())

    async def _fetch_missing(self) -> None:
        # A helper that has gone is the page's to report.
        with suppress(MailError):
            while slots := self._missing(_ROWS_AHEAD):
                self._hold(await self.fetch(self.order, slots, self._query))

    def _missing(self, ahead: int) -> list[int]:
        near = self.order.slots[max(0, self._in_sight.start - ahead) : self._in_sight.stop + ahead]
        return [slot for slot in near if slot not in self._fresh]

    def _hold(self, rows: dict[int, ListedMail | None]) -> None:
        for slot, mail in rows.items():
            self.held.pop(slot, None)
            self.held[slot] = mail
        self._fresh.update(rows)
        for slot in list(self.held)[:-ROWS_HELD]:
            del self.held[slot]
            self._fresh.discard(slot)
        if seen := range(len(self.order))[self._in_sight.start : self._in_sight.stop]:
            self.dataChanged.emit(self.index(seen[0]), self.index(seen[-1]))


def _spoken(mail: ListedMail) -> str:
    parts = [
        "Agent's draft" * mail.by_agent,
        *mail.flags,
        correspondent(mail),
        subject_of(mail.subject),
        short_date(mail.date),
        f"{counted(mail.thread_size, 'mail')} in the thread" * (mail.thread_size > 1),
        *mail.labels,
    ]
    return one_line(", ".join(filter(None, parts)), 600)
