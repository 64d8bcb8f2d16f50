"""Puts a text of any length in a view, a little at a time, so that the window stays responsive."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Final

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

# Qt lays out a paragraph all at once, so a longer one is shown as several.
_PARAGRAPH_CHARS: Final = 2_000
_LINE: Final = re.compile(rf"([^\n]{{1,{_PARAGRAPH_CHARS}}}|(?=\n))(\n?)")
# How much is laid out between two chances for the window to respond. A line costs as much as some text.
_BATCH_CHARS: Final = 6_000
_LINE_CHARS: Final = 60


class Filler(QObject):
    filled = Signal()

    def __init__(
        self,
        view: QPlainTextEdit | QTextEdit,
        write_line: Callable[[QTextCursor, str], None] = QTextCursor.insertText,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._write_line = write_line
        self._lines: Iterator[re.Match[str]] = iter(())
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._fill)
        view.setReadOnly(True)
        view.setUndoRedoEnabled(False)

    @property
    def is_filling(self) -> bool:
        return self._timer.isActive()

    def clear(self) -> None:
        self._lines = iter(())
        self._view.clear()

    def add(self, pieces: Iterable[str]) -> None:
        """Each piece is taken only when its turn comes."""
        self._lines = chain(self._lines, chain.from_iterable(map(_LINE.finditer, pieces)))
        self._timer.start()
        self._fill()

    def _fill(self) -> None:
        end, chars = QTextCursor(self._view.document()), 0
        end.movePosition(QTextCursor.MoveOperation.End)
        was_empty = end.atStart()
        end.beginEditBlock()
        while chars < _BATCH_CHARS and (found := next(self._lines, None)):
            line, line_break = found.groups()
            if line and end.positionInBlock() >= _PARAGRAPH_CHARS:
                end.insertBlock()
            self._write_line(end, line)
            if line_break:
                end.insertBlock(QTextBlockFormat(), QTextCharFormat())
            chars += len(line) + _LINE_CHARS
        end.endEditBlock()
        if was_empty:  # The view's own cursor was pushed along, and the view would follow it.
            self._view.moveCursor(QTextCursor.MoveOperation.Start)
        if chars < _BATCH_CHARS:
            self._timer.stop()
            self.filled.emit()


def when_filled(container: QWidget, then: Callable[[], object]) -> None:
    """Calls `then` when its texts are all there, which may be at once. For texts that are filled once."""
    if filler := next((one for one in container.findChildren(Filler) if one.is_filling), None):
        filler.filled.connect(partial(when_filled, container, then))
    else:
        then()
