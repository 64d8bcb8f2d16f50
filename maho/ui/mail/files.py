"""The files of a mail, or of a letter being written."""

from collections.abc import Iterable
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from maho.ui.theme import icon
from maho.ui.widgets.text import file_size, one_line, tooltip

_MOST_LINES: Final = 2
_NAME_CHARS: Final = 36


class FileList(QListWidget):
    """Chips that wrap, up to a height past which they scroll."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Attachments")
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setSpacing(2)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_files(self, files: Iterable[tuple[str, int]]) -> None:
        self.clear()
        for filename, size in files:
            name = one_line(filename, 1_000) or "attachment"
            # The end says what kind of file it is, so the middle goes.
            short = name if len(name) <= _NAME_CHARS else f"{name[:20]}…{name[-15:]}"
            item = QListWidgetItem(icon("mail/clip"), f"{short}  ·  {file_size(size)}", self)
            item.setToolTip(tooltip(name))
        self.setCurrentRow(0)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self.count():
            self.doItemsLayout()
            first, last = (self.rectForIndex(self.model().index(row, 0)) for row in (0, self.count() - 1))
            line = first.height() + 2 * self.spacing()
            self.setFixedHeight(min(last.top() - first.top() + line, _MOST_LINES * line) + 2)
