"""Puts a tab's pages in the history."""

from typing import Final

from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import QWebEnginePage

from maho.browsing.history import History
from maho.ui.browser.identity import WEB_SCHEMES, origin_of, shown
from maho.ui.browser.web.gestures import Gestures
from maho.ui.widgets.text import one_line

# A title with a clock in it would otherwise write to the disk for ever.
_TITLES_A_VISIT: Final = 5


class Visits(QObject):
    def __init__(self, page: QWebEnginePage, gestures: Gestures, history: History) -> None:
        super().__init__(page)
        self._page = page
        self._gestures = gestures
        self._history = history
        self._address = ""
        self._titles_left = 0
        page.loadFinished.connect(self._loaded)
        page.urlChanged.connect(self._moved)
        page.titleChanged.connect(self._retitle)

    def stop(self) -> None:
        """A closed tab's page lives a moment longer, and must not add to a history that was just cleared."""
        self._page.loadFinished.disconnect(self._loaded)
        self._page.urlChanged.disconnect(self._moved)

    def _loaded(self, succeeded: bool) -> None:
        if succeeded:
            self._record()

    def _record(self) -> None:
        url = self._page.url()
        if url.scheme() in WEB_SCHEMES and shown(url) != self._address:
            self._address, self._titles_left = shown(url), _TITLES_A_VISIT
            self._history.visit(self._address, one_line(self._page.title()))

    def _moved(self) -> None:
        """A script can change the address with no load. That is a visit only after a click."""
        is_same_site = origin_of(self._page.url()) == origin_of(QUrl(self._address))
        if is_same_site and not self._page.isLoading() and self._gestures.is_recent:
            self._record()

    def _retitle(self, title: str) -> None:
        if self._titles_left and shown(self._page.url()) == self._address:
            self._titles_left -= 1
            self._history.retitle(self._address, one_line(title))
