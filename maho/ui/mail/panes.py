"""The sidebar, the list and the reader, side by side. In a narrow window the reader covers the list."""

from typing import Final

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes
from maho.ui.mail.commands import MailCommands
from maho.ui.mail.listing.pane import ListPane
from maho.ui.mail.mailboxes import OUTBOX, Mailboxes, Place
from maho.ui.mail.organising import Chosen
from maho.ui.mail.outbox import OutboxPane
from maho.ui.mail.reading.reader import MailReader
from maho.ui.mail.sidebar import Sidebar
from maho.ui.widgets.actions import bind, command
from maho.ui.widgets.keys import holds_keyboard
from maho.ui.widgets.text import counted

_WIDE: Final = 980


class Panes(QSplitter):
    chosen_changed = Signal()

    def __init__(self, link: CoreLink, mailboxes: Mailboxes, changes: Changes) -> None:
        super().__init__()
        self.commands = commands = MailCommands(self)
        self.sidebar = Sidebar(mailboxes, commands)
        self.listing = ListPane(link, self, mailboxes, commands)
        self.list = self.listing.list
        self.reader = MailReader(link, commands, changes)
        self.outbox = OutboxPane(mailboxes)
        self._covering = False
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        widths = {
            self.sidebar: (170, 0),
            self.listing: (280, 1),
            self.reader: (440, 3),
            self.outbox: (300, 4),
        }
        for index, (pane, (least, stretch)) in enumerate(widths.items()):
            pane.setMinimumWidth(least)
            self.addWidget(pane)
            self.setStretchFactor(index, stretch)
        self.setSizes([200, 360, 560, 900])
        # Or the three panes' widths would keep the window from ever becoming narrow.
        self.setMinimumWidth(1)

        self.sidebar.tree.chosen.connect(self._go_to)
        self.sidebar.tree.activated.connect(self.listing.take_focus)
        self.list.selection_changed.connect(self._show_selection)
        self.list.focused.connect(self._leave_thread)
        self.list.opened.connect(self._enter_reader)
        self.reader.changed.connect(self.chosen_changed)
        self.listing.refreshed.connect(self._list_refreshed)
        bind(
            {
                commands.next: lambda: self.list.step(1),
                commands.previous: lambda: self.list.step(-1),
                commands.back: self._leave_reader,
                command(self.reader, "Leave the mail", "Esc"): self._leave_reader,
                commands.search: lambda: self.search_for(self.listing.search.text()),
            }
        )
        self._show_selection()

    @property
    def chosen(self) -> Chosen | None:
        """The selection, or else the open mail, which may be one of its thread or have left the list."""
        if self.outbox.isVisible():
            return None
        in_sight = not self.reader.isHidden()
        if self.list.selected and not (in_sight and self.reader.is_from_thread):
            return Chosen(self.list.selected_ids(), self.list.selected_mails, self._move_on)
        mail = self.reader.mail if in_sight else None
        return Chosen.one(mail.id, mail, leave=self._show_selection) if mail else None

    def take_focus(self) -> None:
        if self.listing.isVisible():
            self.listing.take_focus()
        else:
            self.sidebar.tree.setFocus() if self.outbox.isVisible() else self.reader.take_focus()

    def search_for(self, query: str) -> None:
        if self.sidebar.tree.place == OUTBOX:
            self.sidebar.tree.go_to(self.listing.place)
        self._leave_reader()
        self.listing.search.setText(query)
        self.listing.search.setFocus()
        self.listing.search.selectAll()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _go_to(self, place: Place) -> None:
        self._covering = False
        self.list.clearSelection()
        self._show_selection()
        if place != OUTBOX:
            self.listing.go_to(place)
        self._arrange()

    def _arrange(self) -> None:
        in_outbox, wide = self.sidebar.tree.place == OUTBOX, self.width() >= _WIDE
        shown = {
            self.listing: not in_outbox and (wide or not self._covering),
            self.reader: not in_outbox and (wide or self._covering),
            self.outbox: in_outbox,
        }
        loses_focus = any(holds_keyboard(pane) for pane in shown if not shown[pane])
        for pane, visible in sorted(shown.items(), key=lambda item: item[1]):
            pane.setVisible(visible)
        if loses_focus and self.isVisible():
            self.take_focus()
        self.reader.back.setVisible(not wide)
        self.chosen_changed.emit()

    def _show_selection(self) -> None:
        count = self.list.selected_count
        if count == 1 and self.reader.isVisible():
            self.reader.open(self.list.selected_ids())
        elif count > 1:
            advice = "Archive, move, label, star or mark them with the buttons above."
            self.reader.show_nothing(f"{counted(count, 'mail')} selected", advice)
        else:
            self.reader.show_nothing("No mail is open", "Choose one in the list. J and K step through it.")

    def _leave_thread(self) -> None:
        """What is done in the list, such as a drag or a choice from its menu, is done to its selection."""
        if self.reader.is_from_thread and self.list.selected:
            self._show_selection()

    def _list_refreshed(self) -> None:
        if self.reader.is_idle and self.list.selected_count != 1:
            self._show_selection()

    def _enter_reader(self, by_key: bool) -> None:
        was_hidden = not self.reader.isVisible()
        self._covering = self.width() < _WIDE
        self._arrange()
        if self.reader.is_idle or self.reader.is_from_thread:
            self._show_selection()
        if by_key or was_hidden:
            self.reader.take_focus()

    def _leave_reader(self) -> None:
        self._covering = False
        self._arrange()
        self.take_focus()

    def _move_on(self) -> None:
        """After one mail the next opens. Several leave nothing selected."""
        row, count = self.list.currentIndex().row(), len(self.list.mails.order)
        if self.list.selected_count == 1 and count > 1:
            self.list.choose(row + 1 if row + 1 < count else row - 1)
        else:
            self.list.clearSelection()
            self._leave_reader()
