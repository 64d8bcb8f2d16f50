"""The History page."""

from concurrent.futures import Future
from typing import TYPE_CHECKING

from maho.browsing.places import Place
from maho.ui.browser.pages.clearing import ClearingForm
from maho.ui.browser.pages.place_list import PlaceList
from maho.ui.browser.tab import TabState
from maho.ui.crossing import CoreLink
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Notice, Tone

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class HistoryTab(PlaceList):
    def __init__(self, link: CoreLink, window: "Window") -> None:
        super().__init__(
            link, window.open_tab, "Last visited", "The pages that you visit will be listed here."
        )
        self._history = window.records.history
        self._outcome = Notice()
        self._form = ClearingForm(link, window)
        self._button = Button("Clear browsing data…", self.offer_clearing)
        self.fill(self._button, self._form, self._outcome)
        self._form.finished.connect(self._cleared)

    @property
    def state(self) -> TabState:
        return TabState("History", icon("history"))

    def look_up(self, typed: str, limit: int) -> Future[list[Place]]:
        return self._history.latest(typed, limit)

    def remove(self, place: Place) -> None:
        self._history.remove(place.address)

    def offer_clearing(self) -> None:
        self._outcome.clear()
        self._form.open(self._button)

    def _cleared(self, outcome: str, tone: Tone) -> None:
        self._outcome.say(outcome, tone)
        self.refresh()
