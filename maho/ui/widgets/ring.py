"""Progress in the room of an icon."""

from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from maho.ui.theme import colour


def ring(percent: int) -> QIcon:
    """Never quite empty, so that it shows at once that work has begun."""
    return _drawn(max(percent, 10) // 5 * 5, colour("edge").name(), colour("accent").name())


@cache
def _drawn(percent: int, track: str, done: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for tint, share in ((track, 100), (done, percent)):
            painter.setPen(QPen(QColor(tint), 9, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            # Clockwise from the top, in sixteenths of a degree.
            painter.drawArc(QRect(9, 9, 46, 46), 90 * 16, -360 * 16 * share // 100)
    return QIcon(picture)
