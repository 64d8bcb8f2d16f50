"""The toolbar's offer to fill a code.

It lies outside the page, takes no focus and changes no size, so a page can neither cover it nor notice it.
"""

import asyncio
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Final

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QToolTip, QWidget

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.presence import FindSiteCode, SiteCode
from maho.ui.browser.commands import Commands
from maho.ui.browser.tabs import Tabs
from maho.ui.crossing import CoreLink
from maho.ui.widgets.actions import keys_of
from maho.ui.widgets.layout import row
from maho.ui.widgets.pill import Pill
from maho.ui.widgets.text import one_line, tooltip
from maho.ui.widgets.work import Latest

if TYPE_CHECKING:
    from maho.ui.browser.web_tab import WebTab
    from maho.ui.codes.field import CodeField, FieldWatch

# A click that was on its way to something else has landed by then.
_ARMING_MS: Final = 700
# However fast a page moves its focus, the helper is asked no faster.
_SETTLING_S: Final = 0.15
_RETRY_S: Final = 1


class CodeOffer(QWidget):
    def __init__(self, link: CoreLink, tabs: Tabs, commands: Commands) -> None:
        super().__init__()
        self._link = link
        self._tabs = tabs
        self._watches: dict[object, FieldWatch] = {}
        self._field: CodeField | None = None
        self._offered: SiteCode | None = None
        self._filled: set[str] = set()
        self._searching = Latest(link)
        # The end of an address is what says whose it is.
        self._button = Pill(self._accept, 360, Qt.TextElideMode.ElideLeft)
        self._button.hide()
        self.setLayout(row(self._button))
        self._arming = QTimer(self, singleShot=True, interval=_ARMING_MS)
        self._arming.timeout.connect(lambda: self._button.setEnabled(self.isActiveWindow()))
        # Always on, or a page could tell from the keys that reach it whether there is an offer.
        self._keys = commands.add("Fill the code", "Ctrl+Shift+L")
        self._keys.setAutoRepeat(False)
        self._keys.triggered.connect(self._accept)
        tabs.switched.connect(self._follow)
        link.changed.connect(self._follow)

    def watch(self, tab: "WebTab") -> None:
        # Imported late, as it loads the web engine.
        from maho.ui.codes.field import FieldWatch

        watch = self._watches[tab] = FieldWatch(tab.page)
        watch.changed.connect(self._follow)
        tab.destroyed.connect(partial(_forget, self._watches, tab))

    def changeEvent(self, event: QEvent) -> None:
        # The click that brings the window forward is not an answer.
        if event.type() == QEvent.Type.ActivationChange and self._offered:
            self._arm()

    def _field_in_front(self) -> "CodeField | None":
        watch = self._watches.get(self._tabs.current)
        return watch.field if watch and self._link.is_ready else None

    def _follow(self) -> None:
        if self._field_in_front() != self._field:
            self._start_over()

    def _start_over(self) -> None:
        self._field = self._field_in_front()
        self._show(None)
        self._searching.stop()
        if self._field:
            self._searching.run(partial(self._search, self._field))

    async def _search(self, field: "CodeField") -> None:
        known, wait_s = "", 0
        await asyncio.sleep(_SETTLING_S)
        # A window that closes reports no switch of tabs.
        while field == self._field_in_front():
            try:
                found = (await self._link.ask(FindSiteCode(field.host, wait_s, known))).found
            except MailError:  # Agents may have taken every place to wait in.
                wait_s = 0
                await asyncio.sleep(_RETRY_S)
                continue
            known, wait_s = found.email_id if found else "", LIMITS.wait_s
            fits = found and known not in self._filled and field.pieces(found.code.value)
            self._show(found if fits else None)
        self._follow()

    def _show(self, code: SiteCode | None) -> None:
        before, self._offered = self._offered, code
        if code and code != before:
            words = f"Fill code from {one_line(code.sender, LIMITS.group_key_chars)}"
            keys = keys_of(self._keys)
            self._button.say(words if self._button.has_room else "Fill code", "code", "info")
            self._button.setAccessibleName(words)
            self._button.setToolTip(tooltip(f"{words} ({keys})"))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._button, f"{words}: {keys}"))
            self._arm()
        self._button.setVisible(bool(code))

    def _arm(self) -> None:
        self._button.setEnabled(False)
        self._arming.start()

    def _accept(self) -> None:
        if self._field and self._offered and self._button.isVisible() and self._button.isEnabled():
            self._link.spawn(self._fill(self._field, self._offered))
            self._show(None)

    async def _fill(self, field: "CodeField", code: SiteCode) -> None:
        """The code may have gone stale since the offer, and the page elsewhere since the click."""
        with suppress(MailError):
            is_fresh = (await self._link.ask(FindSiteCode(field.host))).found == code
            if is_fresh and (tab := self._tabs.current) and field == self._field_in_front():
                tab.setFocus()
                self._watches[tab].fill(field, field.pieces(code.code.value), partial(self._report, code))
                return
        self._report(code, False)

    def _report(self, code: SiteCode, filled: bool) -> None:
        if filled:
            self._filled.add(code.email_id)
        else:
            words = "Nothing was filled: the page changed, or the code is no longer fresh."
            QToolTip.showText(self.mapToGlobal(QPoint(0, self.height())), words, self)
        self._start_over()


def _forget(watches: "dict[object, FieldWatch]", tab: object, *_: object) -> None:
    del watches[tab]
