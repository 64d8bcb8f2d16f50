"""Drawing for the rows of lists. Whatever it is given is drawn as plain text."""

from typing import Final

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from maho.ui.theme import colour, icon

_GAP: Final = 7
_ICON: Final = 16
_ON_ONE_LINE: Final = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def rounded(
    painter: QPainter, area: QRect, radius: int, fill: QColor | None, edge: QColor | None = None
) -> None:
    painter.setPen(QPen(edge, 1) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(fill or Qt.BrushStyle.NoBrush)
    inset = 0.5 if edge else 0
    painter.drawRoundedRect(QRectF(area).adjusted(inset, inset, -inset, -inset), radius, radius)


class Line:
    """One line of a row. Each thing drawn takes its room from one of the ends. Colours are the theme's."""

    def __init__(self, painter: QPainter, area: QRect, font: QFont) -> None:
        self._painter = painter
        self._room = area
        self._font = font

    def write(self, text: str, ink: str, weight: QFont.Weight = QFont.Weight.Normal) -> None:
        self._use(ink, weight)
        metrics = self._painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self._room.width())
        width = min(metrics.horizontalAdvance(text) + 1, self._room.width())
        self._painter.drawText(self._take(width, Qt.Edge.LeftEdge), _ON_ONE_LINE, text)

    def end_with(self, text: str, ink: str, weight: QFont.Weight = QFont.Weight.Normal) -> None:
        self._use(ink, weight, scale=0.92)
        width = self._painter.fontMetrics().horizontalAdvance(text) + 1
        self._painter.drawText(self._take(width, Qt.Edge.RightEdge), _ON_ONE_LINE, text)

    def start_with_icon(self, name: str) -> None:
        icon(name).paint(self._painter, self._take(_ICON + 2, Qt.Edge.LeftEdge))

    def end_with_icon(self, name: str) -> None:
        icon(name).paint(self._painter, self._take(_ICON, Qt.Edge.RightEdge))

    def pill(self, text: str, wash: str, end: Qt.Edge = Qt.Edge.LeftEdge) -> None:
        self._use("text", QFont.Weight.Normal, scale=0.85)
        area = self._take(self._painter.fontMetrics().horizontalAdvance(text) + 12, end).adjusted(0, 1, 0, -1)
        rounded(self._painter, area, 5, colour(wash))
        self._painter.setPen(colour("text"))
        self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    def _use(self, ink: str, weight: QFont.Weight, scale: float = 1) -> None:
        font = QFont(self._font)
        font.setWeight(weight)
        font.setPointSizeF(font.pointSizeF() * scale)
        self._painter.setFont(font)
        self._painter.setPen(colour(ink))

    def _take(self, width: int, end: Qt.Edge) -> QRect:
        taken = QRect(self._room)
        if end == Qt.Edge.LeftEdge:
            taken.setWidth(width)
            self._room.setLeft(taken.right() + _GAP)
        else:
            taken.setLeft(taken.right() - width + 1)
            self._room.setRight(taken.left() - _GAP)
        return taken
