"""Typing an address or a search, with completion from history and bookmarks."""

from functools import partial
from typing import Final

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent

from maho.browsing.records import Records
from maho.ui.browser.address import chosen_engine
from maho.ui.browser.address_field import AddressField
from maho.ui.browser.completion import as_typed, known_places, site_starting
from maho.ui.browser.suggestion_list import SuggestionList
from maho.ui.crossing import CoreLink
from maho.ui.widgets.keys import ENTER, keep_escape
from maho.ui.widgets.work import Latest

_STEPS: Final[dict[int, int]] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class AddressBar(AddressField):
    # An address or words, and whether they are for a new tab.
    entered = Signal(str, bool)

    def __init__(self, link: CoreLink, records: Records) -> None:
        super().__init__()
        self._link = link
        self._records = records
        self._typed = ""
        self._lookup = Latest(link)
        self.list = SuggestionList(self)
        self.list.picked.connect(self._enter)
        self.textEdited.connect(self._edited)

    def revert(self) -> None:
        self._stop_suggesting()
        self._typed = ""
        super().revert()

    def event(self, event: QEvent) -> bool:
        return (self.isModified() and keep_escape(event)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.revert()
            self.selectAll()
        elif event.key() in ENTER:
            chosen = self.list.chosen
            beside = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
            is_current = chosen and self.value.lower() in (chosen.title.lower(), chosen.address.lower())
            self._enter(chosen.address if chosen and is_current else self.value, beside)
        elif event.key() in _STEPS and self.list.isVisible():
            self._lookup.stop()
            chosen = self.list.step(_STEPS[event.key()])
            self.setText(chosen.address if self.list.currentRow() else chosen.title)
            self.setModified(True)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._stop_suggesting()
        self._typed = ""
        super().focusOutEvent(event)

    def _enter(self, text: str, beside: bool = False) -> None:
        if text:
            self.revert()
            self.entered.emit(text, beside)

    def _edited(self, typed: str) -> None:
        # Completing after a deletion would put back what was just deleted.
        grew = not self._typed.startswith(typed) and self.cursorPosition() == len(typed)
        self._typed = typed
        if typed.strip():
            self._lookup.run(partial(self._suggest, typed, complete=grew))
        else:
            self._stop_suggesting()

    async def _suggest(self, typed: str, *, complete: bool) -> None:
        places = await known_places(typed, self._records)
        first = as_typed(typed.strip(), chosen_engine(self._link.settings))
        if complete and self.cursorPosition() == len(typed) and (site := site_starting(typed, places)):
            first = site
            self.setText(typed + site.title[len(typed) :])
            self.setSelection(len(typed), len(site.title))
            self.setModified(True)
        self.list.offer([first, *places])

    def _stop_suggesting(self) -> None:
        self._lookup.stop()
        self.list.hide()
