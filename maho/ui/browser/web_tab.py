"""A tab that shows a web page."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWebEngineCore import QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

from maho.ui.browser.page import WebPage
from maho.ui.browser.tab import Tab, TabState
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import one_line


class WebTab(Tab):
    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__()
        # Without a surface of its own, the first web view makes Qt destroy and reopen the whole window.
        self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        self.view = QWebEngineView(self)
        self.page = WebPage(profile, self.view)
        self.view.setPage(self.page)
        self._agree = Button("Answer OK next time", self._agree_next_time)
        self._message = Notice(self._agree, Button("Dismiss", self._dismiss), bar=True)
        self._bars = column(self._message, spacing=0)
        self.setLayout(column(self._bars, self.view, spacing=0, grow=self.view))
        self.setFocusProxy(self.view)

        page = self.page
        for signal in (page.titleChanged, page.iconChanged, page.urlChanged, page.loadingChanged):
            signal.connect(self.changed)
        for action in (WebPage.WebAction.Back, WebPage.WebAction.Forward):
            page.action(action).enabledChanged.connect(self.changed)
        page.loadStarted.connect(self._dismiss)
        page.spoke.connect(self._show_message)

    def add_bar(self, bar: QWidget) -> None:
        """Puts a native bar above the page, where the page can neither draw nor click."""
        self._bars.addWidget(bar)

    @property
    def state(self) -> TabState:
        # Encoded and without a user name, so that an address can't pose as another.
        url = self.page.url()
        if url.userInfo():
            url.setAuthority(url.authority().rpartition("@")[2])
        address = url.toEncoded().toStdString()
        loading = self.page.isLoading()
        return TabState(
            title=self.page.title() or address or ("Loading…" if loading else "Untitled"),
            icon=icon("globe") if self.page.icon().isNull() else self.page.icon(),
            address=address,
            can_go_back=self.page.history().canGoBack(),
            can_go_forward=self.page.history().canGoForward(),
            loading=loading,
        )

    def _show_message(self, origin: QUrl, message: str, is_question: bool) -> None:
        who, words = origin.host() or "This page", one_line(message, 400)
        said = f"{who} asked “{words}” and was answered Cancel." if is_question else f"{who} says “{words}”"
        self._agree.setVisible(is_question)
        self._message.say(said, "warning")

    def _agree_next_time(self) -> None:
        self.page.agree_next_time()
        self._agree.hide()
        self._message.say("Do it again, and that question will be answered OK.", "info")

    def _dismiss(self) -> None:
        self._message.clear()
