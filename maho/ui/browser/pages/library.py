"""Opens History, Bookmarks and Downloads, each made when it is first wanted."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from maho.ui.browser.pages.bookmarks import BookmarksTab
from maho.ui.browser.pages.downloads import DownloadsTab
from maho.ui.browser.pages.history import HistoryTab
from maho.ui.crossing import CoreLink
from maho.ui.widgets.actions import bind

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class Library(QObject):
    def __init__(self, link: CoreLink, window: "Window") -> None:
        super().__init__(window)
        self._link = link
        self._window = window
        bind(
            {
                window.commands.history: lambda: window.open_native(self._history),
                window.commands.bookmarks: lambda: window.open_native(self._bookmarks),
                window.commands.downloads: lambda: window.open_native(self._downloads),
                window.commands.clear_data: self._offer_clearing,
            }
        )

    @cached_property
    def _history(self) -> HistoryTab:
        return HistoryTab(self._link, self._window)

    @cached_property
    def _bookmarks(self) -> BookmarksTab:
        return BookmarksTab(self._link, self._window.records.bookmarks, self._window.open_tab)

    @cached_property
    def _downloads(self) -> DownloadsTab:
        return DownloadsTab(self._window.downloads)

    def _offer_clearing(self) -> None:
        self._window.open_native(self._history)
        self._history.offer_clearing()
