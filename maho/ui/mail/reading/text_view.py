"""Plain text of any length, with its links live and its quotes set in behind bars."""

import re
from typing import Final

from PySide6.QtCore import QEvent, QPoint, QRectF, QUrl, Signal
from PySide6.QtGui import QFontDatabase, QPainter, QPaintEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from maho.ui.theme import colour
from maho.ui.widgets.filling import Filler

_LINK: Final = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)\]'])""")
_QUOTE_MARKS: Final = re.compile(r"(?:> ?){0,8}")
_MARGIN: Final = 20
_QUOTE_INDENT: Final = 14


class TextView(QTextBrowser):
    link_clicked = Signal(QUrl)
    link_hovered = Signal(QUrl)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Mail text")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)
        self._text = ""
        self._as_source = False
        self._link_colour = colour("accent")
        # Where to scroll to once the text is all there, or 0.
        self._place = 0
        self._filler = Filler(self, self._write)
        self._filler.filled.connect(self._return_to_place)
        self.anchorClicked.connect(self.link_clicked)
        self.highlighted.connect(self.link_hovered)

    def show_text(self, text: str, *, as_source: bool = False) -> None:
        self._start(text, as_source, place=0)

    def add(self, text: str) -> None:
        self._text += text
        self._filler.add([text.replace("\r", "")])

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Colours are written into the text.
        if event.type() == QEvent.Type.PaletteChange and self._link_colour != colour("accent"):
            self._link_colour = colour("accent")
            self._start(self._text, self._as_source, self._place or self.verticalScrollBar().value())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        layout, top = self.document().documentLayout(), self.verticalScrollBar().value()
        block = self.cursorForPosition(QPoint(0, 0)).block()
        with QPainter(self.viewport()) as painter:
            while block.isValid() and (y := layout.blockBoundingRect(block).top() - top) < self.height():
                after = block.next()
                below = layout.blockBoundingRect(after if after.isValid() else block)
                end = (below.top() if after.isValid() else below.bottom()) - top
                for x in range(0, int(block.blockFormat().leftMargin()), _QUOTE_INDENT):
                    painter.fillRect(QRectF(_MARGIN + x, y, 2, end - y), colour("edge"))
                block = after

    def _start(self, text: str, as_source: bool, place: int) -> None:
        self._text, self._as_source, self._place = "", as_source, place
        self._filler.clear()
        self.add(text)

    def _return_to_place(self) -> None:
        if self._place:
            # Qt has laid out only what is in sight until it is asked for the size.
            self.document().size()
            self.verticalScrollBar().setValue(self._place)
            self._place = 0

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


def _link(address: str) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setAnchor(True)
    look.setAnchorHref(address)
    look.setForeground(colour("accent"))
    look.setFontUnderline(True)
    return look
