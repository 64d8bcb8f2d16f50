"""Accounts and their folders, with unread counts."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from helper.api.flags import Role
from helper.api.reads import FolderRow
from maho.ui.mail.folder_rows import COUNT, DEPTH, PICTURE, UNDER_DRAG, FolderPainter
from maho.ui.mail.listing.view import MailList
from maho.ui.mail.mailboxes import ALL_INBOXES, OUTBOX, Mailboxes, Place, place_of


class FolderTree(QTreeWidget):
    # Each with a Place.
    chosen = Signal(object)
    dropped_on = Signal(object)

    def __init__(self, mailboxes: Mailboxes) -> None:
        super().__init__()
        self.place = ALL_INBOXES
        self._mailboxes = mailboxes
        self._items: dict[Place, QTreeWidgetItem] = {}
        self._shape: object = None
        self.setAccessibleName("Folders")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setExpandsOnDoubleClick(False)
        self.setItemDelegate(FolderPainter(self))
        self.currentItemChanged.connect(self._current_changed)
        self.itemClicked.connect(self._clicked)
        self.itemDoubleClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        mailboxes.changed.connect(self._show)

    @property
    def overviews(self) -> list[Place]:
        """The places that are no folder."""
        return [place for place in (ALL_INBOXES, OUTBOX) if place in self._items]

    def go_to(self, place: Place) -> None:
        if item := self._items.get(place):
            self.setCurrentItem(item)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(isinstance(event.source(), MailList))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        place = self._folder_under(event)
        self._mark_under_drag(place)
        event.setAccepted(place is not None)

    def dragLeaveEvent(self, _: QDragLeaveEvent) -> None:
        self._mark_under_drag(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark_under_drag(None)
        if place := self._folder_under(event):
            self.dropped_on.emit(place)

    def _mark_under_drag(self, target: Place | None) -> None:
        for place, item in self._items.items():
            item.setData(0, UNDER_DRAG, place == target)

    def _folder_under(self, event: QDropEvent) -> Place | None:
        place = self._place_of(self.itemAt(event.position().toPoint()))
        return place if place and place.folder_id in self._mailboxes.folders else None

    def _show(self) -> None:
        mailboxes = self._mailboxes
        folders, outbox = mailboxes.folders.values(), mailboxes.outbox
        shape = [(a.row.id, a.row.name) for a in mailboxes.accounts], list(map(place_of, folders))
        if shape != self._shape:
            self._shape = shape
            self._build()
        self._count(ALL_INBOXES, sum(f.unread for f in folders if f.role == Role.INBOX), "unread")
        # Every change is queued for a moment, which is no news while its server answers.
        troubled = {account.row.id for account in mailboxes.accounts if account.row.error}
        stuck = sum(work.count for work in outbox.queued if work.account_id in troubled)
        self._count(OUTBOX, len(outbox.sends) + stuck, "waiting")
        for folder in folders:
            is_drafts = folder.role == Role.DRAFTS
            self._count(
                place_of(folder), *((folder.messages, "saved") if is_drafts else (folder.unread, "unread"))
            )

    def _build(self) -> None:
        mailboxes = self._mailboxes
        with QSignalBlocker(self):
            self.clear()
            self._items = {}
            several = len(mailboxes.accounts) > 1
            for place in (ALL_INBOXES, OUTBOX) if several else ():
                self._add(self.invisibleRootItem(), place, 0)
            children: dict[str, list[FolderRow]] = {}
            for folder in mailboxes.folders.values():
                parent = folder.parent_id if folder.parent_id in mailboxes.folders else None
                children.setdefault(parent or folder.account_id, []).append(folder)
            for account in mailboxes.accounts:
                heading = QTreeWidgetItem(self, [mailboxes.name_of(account.row.id)])
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self._add_folders(heading, account.row.id, children, 0)
            if not several:
                self._add(self.invisibleRootItem(), OUTBOX, 0)
            self.expandAll()
            self.setCurrentItem(self._items.get(self.place) or next(iter(self._items.values())))
        # Until an account's folders are known there is only the outbox, which isn't where to begin.
        if self.currentItem() is self._items[OUTBOX] and self.place != OUTBOX:
            self.selectionModel().clear()
        else:
            self._current_changed()

    def _add_folders(
        self, parent: QTreeWidgetItem, parent_id: str, children: dict[str, list[FolderRow]], depth: int
    ) -> None:
        for folder in children.get(parent_id, ()):
            self._add_folders(self._add(parent, place_of(folder), depth), folder.id, children, depth + 1)

    def _add(self, parent: QTreeWidgetItem, place: Place, depth: int) -> QTreeWidgetItem:
        item = self._items[place] = QTreeWidgetItem(parent, [place.name])
        item.setData(0, PICTURE, place.picture)
        item.setData(0, DEPTH, depth)
        return item

    def _count(self, place: Place, count: int, what: str) -> None:
        if (item := self._items.get(place)) and item.data(0, COUNT) != count:
            item.setData(0, COUNT, count)
            spoken = f"{place.name}, {count:,} {what}" if count else place.name
            item.setData(0, Qt.ItemDataRole.AccessibleTextRole, spoken)

    def _place_of(self, wanted: QTreeWidgetItem | None) -> Place | None:
        return next((place for place, item in self._items.items() if item is wanted), None)

    def _current_changed(self) -> None:
        if (place := self._place_of(self.currentItem())) and place != self.place:
            self.place = place
            self.chosen.emit(place)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if place := self._place_of(item):
            self.chosen.emit(place)
        else:
            item.setExpanded(not item.isExpanded())
