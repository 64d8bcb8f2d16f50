"""Recipients, in a field that grows to show them all. It completes the last from the person's mail."""

import math
from functools import partial
from typing import Final

from PySide6.QtCore import QMimeData, QSize, QStringListModel, Qt
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QSizePolicy

from helper.api.letters import SuggestRecipients
from maho.ui.crossing import CoreLink
from maho.ui.widgets.keys import ENTER
from maho.ui.widgets.work import Latest

_LEAST_CHARS: Final = 2
_MOST_LINES: Final = 8


class RecipientField(QPlainTextEdit):
    def __init__(self, link: CoreLink, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(2)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self._link = link
        self._asking = Latest(link, on_error=lambda _: self._offer([]))
        self._suggestions = QStringListModel(self)
        self._completer = QCompleter(self._suggestions, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self._complete)
        self.textChanged.connect(self._changed)
        self.destroyed.connect(partial(self._asking.stop))

    def text(self) -> str:
        return self.toPlainText()

    def sizeHint(self) -> QSize:
        # A plain text's layout gives its height in lines.
        return self._size_for(min(_MOST_LINES, int(self.document().size().height())))

    def minimumSizeHint(self) -> QSize:
        return self._size_for(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Qt wraps the text anew without saying so.
        self.updateGeometry()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            event.ignore()  # It is the completer's.
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """A column of addresses becomes a list."""
        self.insertPlainText(
            ", ".join(filter(None, (line.strip(" ,") for line in source.text().splitlines())))
        )

    def _size_for(self, lines: int) -> QSize:
        around = (
            self.contentsMargins().top()
            + self.contentsMargins().bottom()
            + 2 * self.document().documentMargin()
        )
        return QSize(1, math.ceil(around + lines * math.ceil(QFontMetricsF(self.font()).lineSpacing())) + 1)

    def _changed(self) -> None:
        if self.hasFocus():
            self._asking.run(self._suggest)

    async def _suggest(self) -> None:
        typed = self.text().rpartition(",")[2].strip()
        wanted = len(typed) >= _LEAST_CHARS and self.textCursor().atEnd()
        self._offer((await self._link.ask(SuggestRecipients(typed))).recipients if wanted else [])

    def _offer(self, recipients: list[str]) -> None:
        self._suggestions.setStringList(recipients)
        if popup := self._completer.popup():
            popup.setAccessibleName("Suggested recipients")
            self._completer.complete() if recipients and self.hasFocus() else popup.hide()

    def _complete(self, recipient: str) -> None:
        earlier, comma, _ = self.text().rpartition(",")
        self.selectAll()
        self.insertPlainText(f"{earlier}{comma and ', '}{recipient}, ")
