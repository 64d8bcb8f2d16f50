"""A line of recipients, which completes the last from the person's mail."""

from functools import partial
from typing import Final

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QCompleter

from helper.api.letters import SuggestRecipients
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Field
from maho.ui.widgets.latest import Latest

_LEAST_CHARS: Final = 2


class RecipientField(Field):
    def __init__(self, link: CoreLink, name: str) -> None:
        super().__init__(name)
        self._link = link
        self._asking = Latest(link, on_error=lambda _: self._offer([]))
        self._suggestions = QStringListModel(self)
        self._completer = QCompleter(self._suggestions, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self._complete)
        self.textEdited.connect(lambda text: self._asking.run(partial(self._suggest, text)))
        self.destroyed.connect(partial(self._asking.stop))

    async def _suggest(self, text: str) -> None:
        typed = text.rpartition(",")[2].strip()
        wanted = len(typed) >= _LEAST_CHARS and self.cursorPosition() == len(text)
        self._offer((await self._link.ask(SuggestRecipients(typed))).recipients if wanted else [])

    def _offer(self, recipients: list[str]) -> None:
        self._suggestions.setStringList(recipients)
        if popup := self._completer.popup():
            popup.setAccessibleName("Suggested recipients")
            self._completer.complete() if recipients and self.hasFocus() else popup.hide()

    def _complete(self, recipient: str) -> None:
        earlier, comma, _ = self.text().rpartition(",")
        self.setText(f"{earlier}{comma and ', '}{recipient}, ")
