"""A letter's text."""

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy


class Editor(QPlainTextEdit):
    # With their paths.
    files_dropped = Signal(list)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Message")
        self.document().setDocumentMargin(16)
        # In a small window it gives way to the recipients.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(60)

    def swap(self, old: str, new: str) -> None:
        """The first `old`, or with none the end. It can be undone."""
        text, place = self.toPlainText(), self.textCursor().position()
        start = text.index(old) if old else len(text)
        cursor = QTextCursor(self.document())
        cursor.setPosition(_units(text[:start]))
        cursor.setPosition(_units(text[:start] + old), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(new)
        cursor.setPosition(min(place, cursor.position() - _units(new)))
        self.setTextCursor(cursor)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := [url.toLocalFile() for url in source.urls() if url.isLocalFile()]:
            self.files_dropped.emit(files)
        else:
            super().insertFromMimeData(source)


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
