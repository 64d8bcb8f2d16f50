"""Text that stays text. Qt guesses at markup unless it is told not to."""

import html
import unicodedata
from typing import Literal

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QStaticText, QTextOption
from PySide6.QtWidgets import QLabel

Role = Literal["", "title", "heading", "strong", "muted"]


class Text(QLabel):
    def __init__(self, text: str = "", role: Role = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(True)
        # Or one long word would widen the window.
        self.setMinimumWidth(1)


class Wrapped(Text):
    """One line that is always shown whole: it breaks a word that doesn't fit, and starts at the left."""

    def heightForWidth(self, width: int) -> int:
        return round(self._laid_out(width).size().height()) + 1

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 2, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawStaticText(0, 0, self._laid_out(self.width()))

    def _laid_out(self, width: int) -> QStaticText:
        text = QStaticText(self.text())
        text.setTextFormat(Qt.TextFormat.PlainText)
        option = QTextOption()
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        text.setTextOption(option)
        text.setTextWidth(width)
        text.prepare(font=self.font())
        return text


def one_line(text: str, most: int = 200) -> str:
    """Short, and without the characters that break a line or turn its direction."""
    overrides = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
    kept = (
        character
        for character in " ".join(text[:most].split())
        if unicodedata.category(character) not in ("Cc", "Cs")
        and unicodedata.bidirectional(character) not in overrides
    )
    return "".join(kept) + ("…" if len(text) > most else "")


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so this is markup that spells the text."""
    return f"<qt>{html.escape(text)}</qt>"


def no_mnemonic(label: str) -> str:
    """For a button, tab or menu, where a lone & would underline the next letter."""
    return label.replace("&", "&&")


def file_size(size: int) -> str:
    return QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
