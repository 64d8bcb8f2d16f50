"""Ties the Mail page's commands to the mail that is chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from helper.api.letters import Purpose
from helper.api.reads import Grouping
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes
from maho.ui.mail.counting import pick_group
from maho.ui.mail.mailboxes import Mailboxes, Place
from maho.ui.mail.organising import Chosen, Organiser
from maho.ui.mail.panes import Panes
from maho.ui.theme import icon
from maho.ui.widgets.actions import bind
from maho.ui.widgets.menus import pop_up
from maho.ui.widgets.work import Latest


class Controller(QObject):
    # With the id of the account that is in view, or "".
    blank_letter_wanted = Signal(str)
    # With a Purpose and a mail's id.
    write_wanted = Signal(str, str)
    review_wanted = Signal(str)

    def __init__(
        self, link: CoreLink, page: QWidget, panes: Panes, mailboxes: Mailboxes, changes: Changes
    ) -> None:
        super().__init__(page)
        self._link, self._page, self._panes, self._mailboxes = link, page, panes, mailboxes
        self._counting = Latest(link, changes.report)
        self._organiser = organiser = Organiser(link, page, mailboxes, changes)
        commands, tree = panes.commands, panes.sidebar.tree
        on_chosen: dict[QAction, Callable[[Chosen], object]] = {
            commands.archive: partial(organiser.send_to, "archive"),
            commands.trash: partial(organiser.send_to, "trash"),
            commands.spam: partial(organiser.send_to, "spam"),
            commands.move: organiser.pick_destination,
            commands.label: lambda chosen: organiser.pick_label(chosen, self._labels_in_sight()),
            commands.star: organiser.toggle_star,
            commands.read: organiser.toggle_read,
        }
        purposes: dict[QAction, Purpose] = {
            commands.reply: "reply",
            commands.reply_all: "reply_all",
            commands.forward: "forward",
            commands.forward_as_eml: "forward_as_eml",
            commands.edit: "edit",
        }
        bind({action: partial(self._with_chosen, act) for action, act in on_chosen.items()})
        bind({action: partial(self._write, purpose) for action, purpose in purposes.items()})
        bind({action: partial(self._count_by, grouping) for grouping, action in commands.count_by.items()})
        bind(
            {
                commands.write: lambda: self.blank_letter_wanted.emit(self._account_in_view()),
                commands.undo: changes.undo,
                commands.go_to: lambda: organiser.pick_folder("Go to", self._go_to, set(), *tree.overviews),
                commands.new_folder: lambda: organiser.pick_new_folder(tree.place),
            }
        )
        panes.chosen_changed.connect(self._enable)
        panes.reader.opened.connect(organiser.mark_opened)
        panes.reader.review_wanted.connect(self._review)
        panes.list.star_clicked.connect(lambda mail: organiser.toggle_star(Chosen.one(mail.id, mail)))
        tree.dropped_on.connect(lambda place: self._with_chosen(partial(organiser.move_to, place)))
        panes.outbox.write_wanted.connect(self.write_wanted)
        panes.outbox.review_wanted.connect(self.review_wanted)
        panes.outbox.discard_wanted.connect(self.discard)
        panes.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        panes.list.customContextMenuRequested.connect(self._offer_menu)
        self._enable()

    def discard(self, draft_id: str) -> None:
        self._organiser.send_to("trash", Chosen.one(draft_id))

    def _with_chosen(self, act: Callable[[Chosen], object]) -> None:
        if chosen := self._panes.chosen:
            act(chosen)

    def _write(self, purpose: Purpose) -> None:
        if (chosen := self._panes.chosen) and chosen.known:
            self.write_wanted.emit(purpose, chosen.known[0].id)

    def _review(self) -> None:
        if mail := self._panes.reader.mail:
            self.review_wanted.emit(mail.id)

    def _go_to(self, place: Place) -> None:
        self._panes.sidebar.tree.go_to(place)
        self._panes.take_focus()

    def _count_by(self, grouping: Grouping) -> None:
        query = self._panes.listing.scope.query
        self._counting.run(
            partial(pick_group, self._link, self._page, query, grouping, self._panes.search_for)
        )

    def _offer_menu(self, point: QPoint) -> None:
        commands = self._panes.commands
        entries = (*commands.answers, None, *commands.moves, None, *commands.marks)
        pop_up(self._panes.list.viewport(), point, entries)

    def _labels_in_sight(self) -> set[str]:
        return {label for mail in self._panes.list.mails.held.values() if mail for label in mail.labels}

    def _account_in_view(self) -> str:
        folder = self._mailboxes.folders.get(self._panes.listing.place.folder_id)
        return folder.account_id if folder else ""

    def _enable(self) -> None:
        panes, commands = self._panes, self._panes.commands
        standing, anything = panes.reader.standing, panes.chosen is not None
        for action in (*commands.moves, *commands.marks):
            action.setEnabled(anything)
        for action in (*commands.answers, commands.forward_as_eml):
            action.setEnabled(anything and (panes.list.selected_count == 1 or standing is not None))
        for action in commands.views:
            action.setEnabled(standing is not None)
        commands.edit.setEnabled(bool(standing and standing.in_drafts))
        starred = standing and "starred" in standing.row.flags
        commands.star.setIcon(icon("mail/starred" if starred else "star"))
