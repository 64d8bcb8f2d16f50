"""Paints the rows of the tree of folders."""

from typing import Final

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from maho.ui.mail.listing.model import Index
from maho.ui.mail.painting import Line, rounded
from maho.ui.theme import colour

# What a row holds beside its name.
PICTURE: Final = Qt.ItemDataRole.UserRole
COUNT: Final = PICTURE + 1
DEPTH: Final = PICTURE + 2
UNDER_DRAG: Final = PICTURE + 3


class FolderPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, option.fontMetrics.height() + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        state, plate = option.state, option.rect.adjusted(0, 1, 0, -1)
        selected = state & QStyle.StateFlag.State_Selected
        if selected or state & QStyle.StateFlag.State_MouseOver:
            rounded(painter, plate, 7, colour("info_wash" if selected else "line"))
        if state & QStyle.StateFlag.State_HasFocus or index.data(UNDER_DRAG):
            rounded(painter, plate, 7, None, colour("accent"))
        room = plate.adjusted(8 + 14 * (index.data(DEPTH) or 0), 0, -9, 0)
        line, count = Line(painter, room, option.font), index.data(COUNT)
        if state & QStyle.StateFlag.State_Children and not state & QStyle.StateFlag.State_Open:
            line.end_with_icon("down")
        if picture := index.data(PICTURE):
            line.start_with_icon(picture)
            if count:
                line.end_with(f"{count:,}", "accent" if selected else "muted", QFont.Weight.DemiBold)
            line.write(index.data(), "text")
        else:
            line.write(index.data(), "muted", QFont.Weight.DemiBold)
        painter.restore()
