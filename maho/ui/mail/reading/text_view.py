"""Plain text of any length, with its links live and its quotes set in behind bars."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Final

from PySide6.QtCore import QPoint, QRectF, QTimer, QUrl, Signal
from PySide6.QtGui import QFontDatabase, QPainter, QPaintEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from maho.ui.theme import colour

# Qt lays out a paragraph all at once, so a longer one is shown as several.
_LINE: Final = re.compile(r"([^\n]{2000}(?=[^\n])|[^\n]*)\n?")
_LINK: Final = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)\]'])""")
_QUOTE_MARKS: Final = re.compile(r"(?:> ?){0,8}")
_MARGIN: Final = 20
_QUOTE_INDENT: Final = 14
# How much is laid out between two chances for the window to respond. A line costs as much as some text.
_BATCH_CHARS: Final = 6_000
_LINE_CHARS: Final = 60


class TextView(QTextBrowser):
    link_clicked = Signal(QUrl)
    link_hovered = Signal(QUrl)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Mail text")
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(_MARGIN)
        self._lines: Iterator[re.Match[str]] = iter(())
        self._as_source = False
        self._filling = QTimer(self, interval=1)
        self._filling.timeout.connect(self._fill)
        self.anchorClicked.connect(self.link_clicked)
        self.highlighted.connect(self.link_hovered)

    def show_text(self, text: str, *, as_source: bool = False) -> None:
        """A long one fills in while the window stays responsive."""
        self.clear()
        self._lines, self._as_source = iter(()), as_source
        self.add(text)

    def add(self, text: str) -> None:
        self._lines = chain(self._lines, _LINE.finditer(text.replace("\r", "")) if text else ())
        self._filling.start()
        self._fill()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        layout, top = self.document().documentLayout(), self.verticalScrollBar().value()
        block = self.cursorForPosition(QPoint(0, 0)).block()
        with QPainter(self.viewport()) as painter:
            while block.isValid() and (y := layout.blockBoundingRect(block).top() - top) < self.height():
                after = block.next()
                end = layout.blockBoundingRect(after).top() - top if after.isValid() else y
                for x in range(0, int(block.blockFormat().leftMargin()), _QUOTE_INDENT):
                    painter.fillRect(QRectF(_MARGIN + x, y, 2, end - y), colour("edge"))
                block = after

    def _fill(self) -> None:
        end, chars = QTextCursor(self.document()), 0
        end.movePosition(QTextCursor.MoveOperation.End)
        was_empty = self.document().isEmpty()
        end.beginEditBlock()
        for found in self._lines:
            self._write(end, found[1])
            chars += len(found[1]) + _LINE_CHARS
            if chars > _BATCH_CHARS:
                break
        else:
            self._filling.stop()
        end.endEditBlock()
        if was_empty:  # The view's own cursor was pushed along, and the view would follow it.
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def _write(self, end: QTextCursor, line: str) -> None:
        look, paragraph = QTextCharFormat(), QTextBlockFormat()
        paragraph.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if self._as_source:
            look.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        elif (marks := _QUOTE_MARKS.match(line)) and marks[0]:
            look.setForeground(colour("muted"))
            paragraph.setLeftMargin(_QUOTE_INDENT * marks[0].count(">"))
            line = line[marks.end() :]
        end.setBlockFormat(paragraph)
        for number, piece in enumerate([line] if self._as_source else _LINK.split(line)):
            end.insertText(piece, _link(piece) if number % 2 else look)
        end.insertBlock(QTextBlockFormat(), QTextCharFormat())


def _link(address: str) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setAnchor(True)
    look.setAnchorHref(address)
    look.setForeground(colour("accent"))
    look.setFontUnderline(True)
    return look
