"""Clear browsing data."""

import asyncio
import math
import shutil
import time
from typing import TYPE_CHECKING, Final

from maho.ui.browser.site_data import cache_of, doom_stores, storage_of
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Choice, Tick
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import STRETCH, row
from maho.ui.widgets.notices import Tone

if TYPE_CHECKING:
    from maho.ui.browser.window import Window

_SPANS_S: Final = {"Last hour": 3600, "Last 24 hours": 86_400, "Last 7 days": 604_800, "All time": math.inf}


class ClearingForm(Form):
    def __init__(self, link: CoreLink, window: "Window") -> None:
        super().__init__(link, "Clear", dangerous=True)
        self._window = window
        self._history = Tick("History")
        self._span = Choice("How much history", _SPANS_S, 160)
        self._cookies = Tick("All cookies and site data, which signs you out of sites")
        self._cache = Tick("All cached files")
        self._choices = Tick("All site permissions and zoom levels")
        self._history.setChecked(True)
        self._history.toggled.connect(self._span.setEnabled)
        history = row(self._history, self._span, STRETCH, spacing=12)
        self.fill(history, self._cookies, self._cache, self._choices, first=self._history)

    async def perform(self) -> tuple[str, Tone]:
        records, profile = self._window.records, self._link.profile
        running = self._window.web.profile if self._window.has_web else None
        outcome = "Cleared."
        if self._history.isChecked():
            records.history.clear(since=time.time() - _SPANS_S[self._span.currentText()])
            self._window.session.forget_closed()
            if running:
                running.clearAllVisitedLinks()
        if self._choices.isChecked():
            records.permissions.clear()
            records.zooms.clear()
        if self._cookies.isChecked() and running:
            running.cookieStore().deleteAllCookies()
            doom_stores(profile)
            outcome = "Cleared. What sites store besides cookies goes when Maho quits."
        if self._cache.isChecked() and running:
            running.clearHttpCache()
        for tick, folder in ((self._cookies, storage_of(profile)), (self._cache, cache_of(profile))):
            if tick.isChecked() and not running:
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        return outcome, "good"
