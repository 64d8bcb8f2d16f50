"""Shows a scope's mail, and keeps the person's selection and position while that changes."""

from array import array
from typing import Final

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, Qt, Signal
from PySide6.QtGui import QDrag, QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from helper.api.mail_page import IdsAt, ListedMail, ListOrder, MailOrder, Scope
from helper.api.reads import Gap
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Ids
from maho.ui.mail.listing.model import MailModel
from maho.ui.mail.listing.order import Order
from maho.ui.mail.listing.rows import RowPainter
from maho.ui.theme import icon
from maho.ui.widgets.keys import ENTER

# The first answer for another scope, so that a long list shows as soon as a short one.
_FIRST_ROWS: Final = 2_000
_FIRST_IN_SIGHT: Final = 20
_Select = QItemSelectionModel.SelectionFlag


class MailList(QTableView):
    """A table, since Qt's list visits every row whenever their number changes."""

    # By the person, and never because mail came or went.
    selection_changed = Signal()
    # With whether it was by Enter, and not by a click.
    opened = Signal(bool)
    # With its ListedMail.
    star_clicked = Signal(object)
    focused = Signal()

    def __init__(self, link: CoreLink, name: str, painter: type[RowPainter]) -> None:
        super().__init__()
        self.mails = MailModel(link, self)
        self.scope: Scope | None = None
        self._link = link
        self._painter = painter(self, self.mails)
        self._rearranging = False
        # Of the scope's deep search, so that changes to mail don't have the servers asked again.
        self._job_id = ""
        self.setAccessibleName(name)
        self.setModel(self.mails)
        self.setItemDelegate(self._painter)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self._painter.height)
        self.verticalScrollBar().setSingleStep(20)
        self.selectionModel().selectionChanged.connect(self._selection_changed)
        self.clicked.connect(self._clicked)

    @property
    def selected(self) -> list[range]:
        selection = self.selectionModel().selection()
        return [range(span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count()))]

    @property
    def selected_count(self) -> int:
        return sum(map(len, self.selected))

    @property
    def selected_mails(self) -> list[ListedMail]:
        """Those of the selection whose rows are held."""
        spans, order = self.selected, self.mails.order
        return [
            mail
            for slot, mail in self.mails.held.items()
            if mail and (row := order.row_of(slot)) is not None and any(row in span for span in spans)
        ]

    def selected_ids(self) -> Ids:
        """Of the selection as it is now, whenever the result is called."""
        order, slots = self.mails.order, array("q")
        for span in self.selected:
            slots += order.slots[span.start : span.stop]

        async def ask() -> list[str]:
            return (await self._link.ask(IdsAt(slots.tobytes(), order.accounts))).ids

        return ask

    async def load(self, scope: Scope) -> list[Gap]:
        """Returns what the list may lack. Raises MailError."""
        if scope != self.scope:
            answer = await self._link.ask(ListOrder(scope, _FIRST_ROWS))
            order = _order(scope, answer)
            rows = await self.mails.fetch(order, order.slots[:_FIRST_IN_SIGHT], scope.query)
            self.scope, self._job_id = scope, answer.job_id
            self._rearrange(order, rows, keep_place=False)
            if len(order) < _FIRST_ROWS:
                return answer.incomplete
        answer = await self._link.ask(ListOrder(scope, job_id=self._job_id))
        self._job_id = answer.job_id
        order = _order(scope, answer)
        self._rearrange(order, {}, keep_place=order.accounts == self.mails.order.accounts)
        return answer.incomplete

    def choose(self, row: int) -> None:
        if 0 <= row < len(self.mails.order):
            self.selectionModel().setCurrentIndex(self.mails.index(row), _Select.ClearAndSelect)

    def step(self, by: int) -> None:
        """With nothing selected, the next mail is the one that the cursor rests on."""
        self.choose(max(0, self.currentIndex().row() + (by if self.selected or by < 0 else 0)))

    def choose_mail(self, email_id: str) -> None:
        """If its row is held."""
        slots = (slot for slot, mail in self.mails.held.items() if mail and mail.id == email_id)
        row = self.mails.order.row_of(next(slots, 0))
        self.clearSelection() if row is None else self.choose(row)

    def paintEvent(self, event: QPaintEvent) -> None:
        top, height = self.verticalScrollBar().value(), self._painter.height
        self.mails.look_at(range(top // height, (top + self.viewport().height()) // height + 1))
        super().paintEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ENTER:
            if not self.selected:
                self.step(0)
            self.opened.emit(True)
        elif key == Qt.Key.Key_Down and not self.selected:
            self.step(1)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            # A table takes these alone for the ends of a row.
            modifiers = event.modifiers() | Qt.KeyboardModifier.ControlModifier
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                super().keyPressEvent(QKeyEvent(event.type(), key, modifiers))
            else:
                self.choose(0 if key == Qt.Key.Key_Home else len(self.mails.order) - 1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would visit every row."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        mail = self.mails.mail_at(index.row())
        on_star = self._painter.star_area(self.visualRect(index)).contains(point)
        if mail and on_star and event.button() == Qt.MouseButton.LeftButton:
            self.star_clicked.emit(mail)
        else:
            super().mousePressEvent(event)

    def startDrag(self, _: Qt.DropAction) -> None:
        """The drag carries nothing: where it lands in this page, the selection is moved."""
        drag = QDrag(self)
        drag.setMimeData(carried := QMimeData())
        carried.setData("application/x-maho-selection", b"")
        drag.setPixmap(icon("mail/mail").pixmap(28))
        drag.exec(Qt.DropAction.MoveAction)

    def _rearrange(self, order: Order, rows: dict[int, ListedMail | None], *, keep_place: bool) -> None:
        old, bar = self.mails.order, self.verticalScrollBar()
        spans, current = self.selected, self.currentIndex().row()
        top, offset = divmod(bar.value(), self._painter.height)
        self._rearranging = True
        self.mails.replace(order, self.scope.query if self.scope else "", rows)
        if not keep_place or order.slots != old.slots:
            self.selectionModel().clear()
            position = 0
            if keep_place and old:
                self._select_again(old, spans, current)
                # At the very top, new mail comes into sight.
                position = (top or offset) and order.row_for(old, top) * self._painter.height + offset
            self.updateGeometries()
            bar.setValue(position)
        self._rearranging = False
        self.viewport().update()

    def _select_again(self, old: Order, spans: list[range], current: int) -> None:
        order, selection = self.mails.order, QItemSelection()
        if current >= 0:
            self.setCurrentIndex(self.mails.index(min(order.row_for(old, current), len(order) - 1)))
        for span in spans:
            for rows in order.carried(old, span):
                selection.select(self.mails.index(rows[0]), self.mails.index(rows[-1]))
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _selection_changed(self) -> None:
        if not self._rearranging:
            self.selection_changed.emit()

    def _clicked(self) -> None:
        if self.selected_count == 1:
            self.opened.emit(False)


def _order(scope: Scope, answer: MailOrder) -> Order:
    return Order(answer.slots, answer.accounts, descends=not scope.by_relevance)
