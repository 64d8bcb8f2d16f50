"""The mails of a flag, move or triage, under their actions."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from helper.api.previews import Action, AffectedMail
from maho.ui.theme import colour
from maho.ui.widgets.reveal import excerpt
from maho.ui.widgets.text import counted, tooltip
from maho.ui.widgets.untrusted import ADDRESS_CHARS, name_and_address

_ADDRESS, _NAME, _SUBJECT, _DATE, _PLACE = range(5)
_ADDRESS_LINE_CHARS: Final = 30
_NOTE_LINE_CHARS: Final = 100
# Up to this many mails, senders start unfolded.
_FEW: Final = 12
_State = Qt.CheckState
# Starts a cell, so that its first letter can't turn the whole of it round.
_LEFT_TO_RIGHT: Final = "\u200e"


class MailList(QTreeWidget):
    ticks_changed = Signal()

    def __init__(self, actions: list[Action], *, tickable: bool) -> None:
        super().__init__()
        self.setAccessibleName("Mails")
        self.setHeaderLabels(["From", "Name", "Subject", "Date", "Now in"])
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIndentation(14)
        self.setMinimumHeight(160)
        self._tickable = tickable
        # Fixed-width, so that a line of an address always fits its column.
        self._address_font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._several_accounts = len({mail.account for action in actions for mail in action.mails}) > 1
        # In the preview's order, whatever order they are shown in.
        self._mails: list[QTreeWidgetItem] = []
        for action in actions:
            self._add(action)
        self._size_columns()
        self.itemChanged.connect(self._spread_tick)

    def unticked(self) -> list[int]:
        if not self._tickable:
            return []
        return [number for number, row in enumerate(self._mails) if row.checkState(0) == _State.Unchecked]

    def _add(self, action: Action) -> None:
        heading = self._row([f"{counted(len(action.mails), 'mail')}:  {_wrapped(action.description, 2_500)}"])
        font = QFont(self.font())
        font.setBold(True)
        heading.setFont(0, font)
        heading.setBackground(0, colour("bad_wash" if action.to_trash else "info_wash"))
        if action.to_trash:
            heading.setForeground(0, colour("bad"))
        notes = [
            self._note(label, text)
            for label, text in (("The agent says", action.reason), ("Chosen by the search", action.query))
            if text
        ]
        rows = [self._mail(mail) for mail in action.mails]
        self._mails += rows
        children = list(self._by_sender(action.mails, rows)) if action.query else rows
        heading.addChildren(notes + children)
        self.addTopLevelItem(heading)
        for line in (heading, *notes):
            line.setFirstColumnSpanned(True)
        for parent in (heading, *(children if len(rows) <= _FEW else ())):
            parent.setExpanded(True)

    def _by_sender(self, mails: list[AffectedMail], rows: list[QTreeWidgetItem]) -> Iterator[QTreeWidgetItem]:
        senders = defaultdict(list)
        for mail, row in zip(mails, rows, strict=True):
            senders[name_and_address(mail.sender)[1].lower()].append(row)
        for members in sorted(senders.values(), key=len, reverse=True):
            first = members[0]
            if len(members) == 1:
                yield first
                continue
            summary = f"{len(members):,} mails, such as: {first.text(_SUBJECT)}"
            sender = self._row([first.text(_ADDRESS), first.text(_NAME), summary])
            sender.setFont(_ADDRESS, self._address_font)
            sender.addChildren(members)
            yield sender

    def _mail(self, mail: AffectedMail) -> QTreeWidgetItem:
        name, address = name_and_address(mail.sender)
        place = f"{mail.folder} · {mail.account}" if self._several_accounts else mail.folder
        cells = [_LEFT_TO_RIGHT + excerpt(text, 200) for text in (name, mail.subject, mail.date[:10], place)]
        row = self._row([_in_lines(excerpt(address, ADDRESS_CHARS)), *cells])
        row.setFont(_ADDRESS, self._address_font)
        for column in (_NAME, _SUBJECT, _PLACE):
            row.setToolTip(column, tooltip(cells[column - 1]))
        return row

    def _note(self, label: str, text: str) -> QTreeWidgetItem:
        note = QTreeWidgetItem([f"{label}: “{_wrapped(text, 240)}”"])
        note.setToolTip(0, tooltip(excerpt(text, 2_000)))
        font = QFont(self.font())
        font.setItalic(True)
        note.setFont(0, font)
        note.setForeground(0, colour("muted"))
        note.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return note

    def _row(self, cells: list[str]) -> QTreeWidgetItem:
        row = QTreeWidgetItem(cells)
        if self._tickable:
            row.setCheckState(0, _State.Checked)
        return row

    def _size_columns(self) -> None:
        address = QFontMetrics(self._address_font).horizontalAdvance("m" * _ADDRESS_LINE_CHARS)
        date = self.fontMetrics().horizontalAdvance("0000-00-00")
        widths = {
            _ADDRESS: address + 3 * self.indentation() + (44 if self._tickable else 20),
            _NAME: 110,
            _DATE: date + 20,
            _PLACE: 150 if self._several_accounts else 76,
        }
        for column, width in widths.items():
            self.setColumnWidth(column, width)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(_SUBJECT, QHeaderView.ResizeMode.Stretch)

    def _spread_tick(self, row: QTreeWidgetItem) -> None:
        # Quietly, as the view would otherwise measure each of 10,000 rows again.
        with QSignalBlocker(self.model()):
            _tick_all_below(row, row.checkState(0))
            while parent := row.parent():
                row = parent
                states = {child.checkState(0) for child in _ticked_children(row)}
                row.setCheckState(0, states.pop() if len(states) == 1 else _State.PartiallyChecked)
        self.viewport().update()
        self.ticks_changed.emit()


def _ticked_children(row: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    """Those that have a tick box."""
    children = filter(None, map(row.child, range(row.childCount())))
    return (child for child in children if child.flags() & Qt.ItemFlag.ItemIsUserCheckable)


def _tick_all_below(row: QTreeWidgetItem, state: Qt.CheckState) -> None:
    for child in _ticked_children(row):
        child.setCheckState(0, state)
        _tick_all_below(child, state)


def _wrapped(text: str, most: int) -> str:
    return textwrap.fill(excerpt(text, most), _NOTE_LINE_CHARS)


def _in_lines(address: str) -> str:
    # Other scripts may be twice as wide.
    width = _ADDRESS_LINE_CHARS if address.isascii() else _ADDRESS_LINE_CHARS // 2
    return "\n".join(_LEFT_TO_RIGHT + address[at : at + width] for at in range(0, len(address), width))
