"""The list that drops from the address bar. The keyboard stays in the bar."""

from typing import Final

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from maho.ui.browser.completion import Suggestion
from maho.ui.theme import colour, icon
from maho.ui.widgets.text import one_line

_ROW_HEIGHT: Final = 32
_LEAST_WIDTH: Final = 460
_PADDING: Final = 5


class SuggestionList(QListWidget):
    picked = Signal(str)

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        self._field = field
        self.suggestions: list[Suggestion] = []
        # A window of its own, or it would lie beneath the page's surface.
        self.setWindowFlags(Qt.WindowType.ToolTip)
        self.setAccessibleName("Suggestions")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(18, 18))
        self.setItemDelegate(_Row(self))
        self.itemClicked.connect(lambda item: self.picked.emit(self.suggestions[self.row(item)].address))

    @property
    def chosen(self) -> Suggestion | None:
        return self.suggestions[self.currentRow()] if self.isVisible() else None

    def offer(self, suggestions: list[Suggestion]) -> None:
        self.clear()
        self.suggestions = suggestions
        for suggestion in suggestions:
            item = QListWidgetItem(icon(suggestion.picture), "", self)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{suggestion.title}, {suggestion.detail}")
            item.setSizeHint(QSize(0, _ROW_HEIGHT))
        self.setCurrentRow(0)
        self.setFixedSize(
            max(self._field.width(), _LEAST_WIDTH), _ROW_HEIGHT * len(suggestions) + 2 * _PADDING
        )
        self.move(self._field.mapToGlobal(QPoint(0, self._field.height() + 4)))
        self.show()

    def step(self, by: int) -> Suggestion:
        self.setCurrentRow((self.currentRow() + by) % self.count())
        return self.suggestions[self.currentRow()]


class _Row(QStyledItemDelegate):
    """A title, then its address. The title takes half at most, so it can't push the address out of sight."""

    def __init__(self, owner: SuggestionList) -> None:
        super().__init__(owner)
        self._owner = owner

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        suggestion, metrics = self._owner.suggestions[index.row()], painter.fontMetrics()
        room = self._owner.visualRect(index).adjusted(34, 0, -8, 0)
        for text, share, tint in ((suggestion.title, 2, "text"), (suggestion.detail, 1, "muted")):
            line = metrics.elidedText(one_line(text), Qt.TextElideMode.ElideRight, room.width() // share)
            painter.setPen(colour(tint))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line)
            room.setLeft(room.left() + metrics.horizontalAdvance(line) + 12)
