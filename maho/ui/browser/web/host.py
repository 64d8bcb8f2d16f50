"""The window's dealings with Chromium. It is made for the first web page."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineFullScreenRequest, QWebEnginePage

from maho.profile.paths import Profile
from maho.ui.browser.engine import DIALOG_SCHEME, open_web_profile
from maho.ui.browser.identity import who
from maho.ui.browser.session import SleepingTab
from maho.ui.browser.web.context_menu import entries_for
from maho.ui.browser.web.dialogs import DialogRequests
from maho.ui.browser.web.exits import Exits
from maho.ui.browser.web.permissions import PermissionPrompts
from maho.ui.browser.web.snapshots import restore
from maho.ui.browser.web_tab import WebTab
from maho.ui.widgets.actions import bind
from maho.ui.widgets.menus import pop_up

if TYPE_CHECKING:
    from maho.ui.browser.window import Window

_Action = QWebEnginePage.WebAction


class WebHost(QObject):
    def __init__(self, window: "Window", profile: Profile) -> None:
        super().__init__(window)
        self._window = window
        self.profile = open_web_profile(profile, self)
        self.profile.installUrlSchemeHandler(DIALOG_SCHEME.encode(), DialogRequests(window))
        self.profile.downloadRequested.connect(self._download)
        self._permissions = PermissionPrompts(window.records.permissions, self)

        commands = window.commands
        handlers: dict[QAction, Callable[[WebTab], object]] = {
            commands.back: lambda tab: tab.act(_Action.Back),
            commands.forward: lambda tab: tab.act(_Action.Forward),
            commands.reload: lambda tab: tab.act(_Action.Reload),
            commands.reload_afresh: lambda tab: tab.act(_Action.ReloadAndBypassCache),
            commands.stop: lambda tab: tab.act(_Action.Stop),
            commands.save_page: lambda tab: tab.act(_Action.SavePage),
            commands.go_to_bar: lambda tab: tab.questions.take_focus(),
            commands.find: lambda tab: tab.finder.open(),
            commands.find_next: lambda tab: tab.finder.step(),
            commands.find_previous: lambda tab: tab.finder.step(backward=True),
            commands.zoom_in: lambda tab: tab.zoom.step(1),
            commands.zoom_out: lambda tab: tab.zoom.step(-1),
            commands.reset_zoom: lambda tab: tab.zoom.reset(),
        }
        bind({action: partial(self._in_front, handler) for action, handler in handlers.items()})

    @property
    def front(self) -> WebTab | None:
        return tab if isinstance(tab := self._window.tabs.current, WebTab) else None

    def new_tab(self, opener: WebTab | None = None) -> WebTab:
        tab = WebTab(self.profile, self._window.records)
        Exits(tab, self._window, opener)
        self._permissions.watch(tab)
        tab.page.fullScreenRequested.connect(partial(self._fill_screen, tab))
        tab.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tab.view.customContextMenuRequested.connect(partial(self._offer_menu, tab))
        self._window.web_tab_opened.emit(tab)
        return tab

    def revive(self, sleeper: SleepingTab) -> None:
        self._window.tabs.replace(sleeper, tab := self.new_tab())
        has_keyboard = self._window.focusWidget() is tab.view
        restore(tab.page, sleeper.saved())
        # Qt reopens the window for its first page, which loses the keyboard.
        if has_keyboard:
            tab.setFocus()

    def _in_front(self, handler: Callable[[WebTab], object]) -> None:
        if tab := self.front:
            handler(tab)

    def _download(self, request: QWebEngineDownloadRequest) -> None:
        for tab in self._window.tabs.all:
            if isinstance(tab, WebTab) and tab.page is request.page() and (exits := tab.findChild(Exits)):
                exits.download(request)
                return

    def _fill_screen(self, tab: WebTab, request: QWebEngineFullScreenRequest) -> None:
        full_screen = self._window.full_screen
        if not request.toggleOn():
            request.accept()
            if tab is self.front:
                full_screen.leave()
        elif tab is self.front:
            request.accept()
            full_screen.enter(who(request.origin()), partial(tab.page.triggerAction, _Action.ExitFullScreen))
        else:
            request.reject()

    def _offer_menu(self, tab: WebTab, at: QPoint) -> None:
        pop_up(tab, tab.view.mapTo(tab, at), entries_for(tab, self._window.commands, self._window.search))
