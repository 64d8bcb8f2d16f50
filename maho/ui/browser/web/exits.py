"""A page's ways out of its tab: new tabs, downloads and other programs. Each takes a click or a question."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineNewWindowRequest

from maho.ui.browser.downloads import name_of
from maho.ui.browser.identity import WEB_SCHEMES, origin_of, shown
from maho.ui.browser.page import is_external
from maho.ui.browser.questions import GuardedQuestion, Question
from maho.ui.browser.web_tab import WebTab
from maho.ui.widgets.text import one_line

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class Exits(QObject):
    def __init__(self, tab: WebTab, window: "Window", opener: WebTab | None) -> None:
        super().__init__(tab)
        self._tab = tab
        self._window = window
        self._opener = opener
        tab.page.newWindowRequested.connect(self._open_window)
        tab.page.pointed_outside.connect(self._open_program)
        tab.leaving.gave_up.connect(self._close)
        tab.leaving.cleared.connect(partial(window.tabs.close, tab))
        tab.leaving.held.connect(partial(window.tabs.select, tab))

    def download(self, request: QWebEngineDownloadRequest) -> None:
        """Qt cancels a request that isn't accepted before this returns."""
        tab, source = self._tab, origin_of(request.url())
        if not tab.gestures.spend():
            text = f"{tab.page.who_may_ask} wants to download {name_of(request)}"
            text += f" from {source}." if source else "."
            again = partial(self._download_again, request.url(), request.downloadFileName())
            tab.questions.ask("download", GuardedQuestion(text, {"Download": again}, tone="warning"))
            return
        download = self._window.downloads.start(request, source or origin_of(tab.page.url()))
        if self._opener in self._window.tabs.all and self._opener and not tab.page.history().count():
            # It was opened only for this.
            self._close()
            tab = self._opener
        text = download.problem or f"{download.name} goes to {download.folder}."
        answers = {"Show downloads": self._window.commands.downloads.trigger}
        tab.questions.ask("downloading", Question(text, answers, tone="bad" if download.problem else "info"))

    def _download_again(self, url: QUrl, name: str) -> None:
        self._tab.gestures.credit()
        self._tab.page.download(url, name)

    def _close(self) -> None:
        tabs = self._window.tabs
        if self._tab is tabs.current and self._opener and self._opener in tabs.all:
            tabs.select(self._opener)
        # A page can't make Maho quit.
        if tabs.all == [self._tab]:
            self._window.open_tab()
        tabs.close(self._tab)

    def _open_window(self, request: QWebEngineNewWindowRequest) -> None:
        url, tabs = request.requestedUrl(), self._window.tabs
        if self._tab not in tabs.all:
            return
        if is_external(url):
            self._open_program(url)
        elif request.isUserInitiated():
            behind = request.destination() == QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab
            new = self._window.web.new_tab(opener=self._tab)
            if self._tab.gestures.spend():
                new.gestures.credit()
            # A page that isn't in front must not put anything in front of Settings.
            tabs.add(new, after=self._tab, select=not behind and self._tab is tabs.current)
            request.openIn(new.page)
        else:
            can_open = url.scheme() in WEB_SCHEMES
            answers = {"Open it": partial(self._window.open_tab, shown(url))} if can_open else {}
            text = f"{self._tab.page.who_may_ask} was stopped from opening a pop-up"
            text += f" from {origin_of(url)}." if can_open else "."
            self._tab.questions.ask("pop-up", GuardedQuestion(text, answers, tone="warning"))

    def _open_program(self, url: QUrl) -> None:
        tab, address = self._tab, url.toEncoded().toStdString()
        asker, target = tab.page.who_may_ask, one_line(address, 80)
        if url.scheme() != "mailto":
            text = f"{asker} wants another program to open {target}"
            answers = {"Open in another program": partial(QDesktopServices.openUrl, url)}
            tab.questions.ask("program", GuardedQuestion(text, answers, tone="warning"))
        elif tab is self._window.tabs.current and tab.gestures.is_recent and tab.gestures.spend():
            self._window.open_tab(address)
        else:
            write = partial(self._window.open_tab, address)
            tab.questions.ask(
                "program", GuardedQuestion(f"{asker} wants to open {target}", {"Write mail": write})
            )
