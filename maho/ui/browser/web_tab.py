"""A tab that shows a web page."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLineEdit

from maho.browsing.records import Records, SavedTab
from maho.ui.browser.identity import connection_of, shown
from maho.ui.browser.link_label import LinkLabel
from maho.ui.browser.page import WebPage
from maho.ui.browser.questions import Questions
from maho.ui.browser.tab import Tab, TabState
from maho.ui.browser.web.dialogs import Dialogs
from maho.ui.browser.web.find_bar import FindBar
from maho.ui.browser.web.gestures import Gestures
from maho.ui.browser.web.leaving import Leaving
from maho.ui.browser.web.sign_in import SignIn
from maho.ui.browser.web.snapshots import snapshot
from maho.ui.browser.web.trouble import CRASHED, Trouble, TroublePage, trouble_with
from maho.ui.browser.web.uploads import Uploads
from maho.ui.browser.web.visits import Visits
from maho.ui.browser.web.zoom import Zoom
from maho.ui.theme import icon
from maho.ui.widgets.layout import column
from maho.ui.widgets.ring import ring
from maho.ui.widgets.text import one_line

_Status = QWebEngineLoadingInfo.LoadStatus


class WebTab(Tab):
    def __init__(self, profile: QWebEngineProfile, records: Records) -> None:
        super().__init__()
        self._progress = 0
        self._trouble: Trouble | None = None
        # What went wrong with the last load that ended, by its address.
        self._failure: dict[str, Trouble] = {}
        # Qt shows a typed address at once, while the page before it, or none, is still on screen.
        self._is_awaited = True
        self._left_behind: QUrl | None = None
        self.view = view = QWebEngineView(self)
        self.page = page = WebPage(profile, view)
        self.gestures = Gestures(view)
        view.setPage(page)
        self.questions = questions = Questions(view)
        self.leaving = Leaving(page, questions, self.gestures)
        self.finder = FindBar(view)
        self.zoom = Zoom(page, records.zooms)
        self._trouble_page = TroublePage(partial(self.act, WebPage.WebAction.Reload))
        body = column(view, self._trouble_page, spacing=0)
        self.setLayout(column(questions, body, self.finder, spacing=0, grow=body))
        self.setFocusProxy(view)

        Dialogs(page, questions)
        SignIn(page, questions)
        Uploads(page, view)
        self._visits = Visits(page, self.gestures, records.history)
        page.linkHovered.connect(LinkLabel(view).show_link)
        page.leaving.connect(questions.dismiss_all)
        page.urlChanged.connect(self._moved)
        page.loadingChanged.connect(self._loading_changed)
        page.loadProgress.connect(self._progressed)
        page.renderProcessTerminated.connect(self._renderer_ended)
        for signal in (page.titleChanged, page.iconChanged, page.urlChanged, page.zoomFactorChanged):
            signal.connect(self.changed)
        for action in (WebPage.WebAction.Back, WebPage.WebAction.Forward):
            page.action(action).enabledChanged.connect(self.changed)

    @property
    def state(self) -> TabState:
        page, trouble = self.page, self._trouble
        address, loading = shown(page.url()), page.isLoading() and trouble is not CRASHED
        return TabState(
            title=trouble.title if trouble else page.title() or address or "Untitled",
            icon=ring(self._progress) if loading else self._icon,
            address=address,
            can_go_back=page.history().canGoBack(),
            can_go_forward=page.history().canGoForward(),
            loading=loading,
            connection="none" if trouble or self._is_awaited else connection_of(page.url()),
            zoom=self.zoom.percent,
        )

    def load(self, address: str) -> None:
        self.leaving.attempt(partial(self._go, QUrl(address)))

    def act(self, action: WebPage.WebAction) -> None:
        self.leaving.attempt(partial(self.page.triggerAction, action))

    @property
    def may_have_changes(self) -> bool:
        # Chromium lets only a page that the person has used object.
        return self.gestures.was_used and not self._trouble

    async def has_changes(self) -> bool:
        return await self.leaving.would_object()

    def may_close_now(self) -> bool:
        return not self.may_have_changes or self.leaving.may_close_now()

    def saved(self) -> SavedTab | None:
        return snapshot(self.page, one_line(self.state.title))

    def release(self) -> None:
        self.questions.dismiss_all()
        self._visits.stop()
        super().release()

    def showEvent(self, _: QShowEvent) -> None:
        # Another tab may have zoomed the same site.
        self.zoom.follow_site()

    @property
    def _icon(self) -> QIcon:
        if self._trouble:
            return icon(self._trouble.picture)
        return icon("globe") if self.page.icon().isNull() else self.page.icon()

    def _go(self, url: QUrl) -> None:
        if not self._is_awaited and url != self.page.url():
            self._is_awaited, self._left_behind = True, self.page.url()
        self.page.setUrl(url)

    def _moved(self, url: QUrl) -> None:
        # A page that objects to being left gets its address back, and no load ever starts.
        if url == self._left_behind:
            self._is_awaited, self._left_behind = False, None

    def _progressed(self, percent: int) -> None:
        self._progress = percent
        self.changed.emit()

    def _loading_changed(self, load: QWebEngineLoadingInfo) -> None:
        trouble, self._left_behind = trouble_with(load), None
        if load.status() == _Status.LoadStartedStatus:
            self._is_awaited |= bool(self._trouble)
        elif load.status() == _Status.LoadStoppedStatus:
            # That leaves on screen whatever was there, which may be a failure.
            trouble = self._failure.get(self.page.url().toString())
            self._is_awaited = not self.page.history().count()
        else:
            self._failure = {load.url().toString(): trouble} if trouble else {}
            self._is_awaited = False
        self._show_trouble(trouble)
        self.changed.emit()

    def _renderer_ended(self, status: WebPage.RenderProcessTerminationStatus) -> None:
        if status != WebPage.RenderProcessTerminationStatus.NormalTerminationStatus:
            self.questions.dismiss_all()
            self._show_trouble(CRASHED)
            # The keyboard has already left, with the renderer's widget.
            if self.isVisible() and not isinstance(self.window().focusWidget(), QLineEdit):
                self.setFocus()
            self.changed.emit()

    def _show_trouble(self, trouble: Trouble | None) -> None:
        self._trouble = trouble
        shown_now, other = (self._trouble_page, self.view) if trouble else (self.view, self._trouble_page)
        if trouble:
            self._trouble_page.explain(trouble)
        shown_now.show()
        self.setFocusProxy(shown_now)
        if other.hasFocus():
            shown_now.setFocus()
        other.hide()
