"""A field that shows a page's address with its site standing out."""

import re
from typing import Final

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QResizeEvent, QTextCharFormat

from maho.ui.theme import colour
from maho.ui.widgets.controls import Field

_SITE: Final = re.compile(r"https?://([^/]*)")


class AddressField(Field):
    def __init__(self) -> None:
        super().__init__("Address", "Search or enter an address")
        self._address = ""
        self.setMinimumWidth(140)

    def show_address(self, address: str) -> None:
        """A page that goes on loading never overwrites what the person is typing."""
        changed, self._address = address != self._address, address
        if changed and not (self.isModified() and self.hasFocus()):
            self.revert()

    def revert(self) -> None:
        self.setText(self._address)
        self._stress_site()

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._fade([])
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            # After the click has placed the cursor.
            QTimer.singleShot(0, self, self.selectAll)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._stress_site()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._stress_site()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.text():
            self._stress_site()

    def _stress_site(self) -> None:
        if self.hasFocus() or self.text() != self._address:
            return
        site = _SITE.match(self._address)
        # Qt scrolls to the cursor. The end of a long name says whose it is, so that stays in sight.
        self.setCursorPosition(site.end() if site else 0)
        self._fade([(0, site.start(1)), (site.end(), len(self._address))] if site else [])

    def _fade(self, spans: list[tuple[int, int]]) -> None:
        """A line edit takes formats only from an input method, which counts from the cursor."""
        faded = QTextCharFormat()
        faded.setForeground(colour("muted"))
        kind, cursor = QInputMethodEvent.AttributeType.TextFormat, self.cursorPosition()
        formats = [
            QInputMethodEvent.Attribute(kind, start - cursor, end - start, faded) for start, end in spans
        ]
        QCoreApplication.sendEvent(self, QInputMethodEvent("", formats))
