"""The browser's window."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QCoreApplication, QEvent, QSignalBlocker, Qt, QUrl, Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest, QWebEnginePage, QWebEngineProfile
from PySide6.QtWidgets import QWidget

from maho.profile.paths import DEFAULT
from maho.ui.browser.address import destination
from maho.ui.browser.commands import Commands
from maho.ui.browser.demo_bar import DemoBar
from maho.ui.browser.engine import open_web_profile
from maho.ui.browser.new_tab import NewTab
from maho.ui.browser.tab import Tab
from maho.ui.browser.tabs import Tabs
from maho.ui.browser.toolbar import Toolbar
from maho.ui.browser.web_tab import WebTab
from maho.ui.crossing import CoreLink
from maho.ui.settings.tab import SettingsTab
from maho.ui.start.page import StartPage
from maho.ui.widgets.controls import IconButton
from maho.ui.widgets.layout import STRETCH, column, group, row
from maho.ui.widgets.text import one_line

_WebAction = QWebEnginePage.WebAction


class Window(QWidget):
    """Closing it closes its tabs. It can then be shown again."""

    closed = Signal()
    # With the WebTab, before it loads anything.
    web_tab_opened = Signal(object)

    def __init__(self, link: CoreLink, on_quit: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self.tabs = Tabs(self)
        self.commands = commands = Commands(self)
        self.toolbar = Toolbar(commands)
        strip = group(row(self.tabs.bar, IconButton(commands.new_tab), STRETCH, spacing=2))
        strip.setObjectName("strip")
        strip.setContentsMargins(8, 6, 8, 0)
        demo_bar = DemoBar()
        self.setLayout(
            column(strip, self.toolbar, demo_bar, self.tabs.stack, spacing=0, grow=self.tabs.stack)
        )
        if link.profile.is_demo:
            demo_bar.offer()
        self.resize(1120, 780)

        self._bind(commands, on_quit)
        self.toolbar.address.entered.connect(self._navigate)
        self.tabs.current_changed.connect(self._show_current)
        self.tabs.switched.connect(self._switched)
        self.tabs.emptied.connect(self.close)

    def present(self) -> None:
        if not self.tabs.all:
            self.open_tab()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_tab(self, address: str = "") -> None:
        if address.strip():
            self.tabs.add(tab := self._new_web_tab())
            self._load(tab, address)
        else:
            self.tabs.add(NewTab(self._start_page))

    def open_settings(self) -> None:
        self.open_native(self.settings)

    def open_native(self, tab: Tab) -> None:
        """Brings `tab` to the front, and opens it first if it isn't open."""
        if tab in self.tabs.all:
            self.tabs.select(tab)
        else:
            self._take_over_new_tab(tab)

    def dispose(self) -> None:
        """Deletes the pages, and only then their profile, which writes out its cookies."""
        self.blockSignals(True)
        self._close_tabs()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._close_tabs()
        self.closed.emit()

    @cached_property
    def _web_profile(self) -> QWebEngineProfile:
        """Chromium starts with the first web page, so the window needn't wait for it."""
        return open_web_profile(self._link.profile, self)

    @cached_property
    def _start_page(self) -> StartPage:
        return StartPage(self._link, self.open_settings, self)

    @cached_property
    def settings(self) -> SettingsTab:
        return SettingsTab(self._link)

    def _bind(self, commands: Commands, on_quit: Callable[[], None]) -> None:
        tabs = self.tabs
        handlers: dict[QAction, Callable[[], object]] = {
            commands.back: partial(self._act, _WebAction.Back),
            commands.forward: partial(self._act, _WebAction.Forward),
            commands.reload: partial(self._act, _WebAction.Reload),
            commands.reload_afresh: partial(self._act, _WebAction.ReloadAndBypassCache),
            commands.stop: partial(self._act, _WebAction.Stop),
            commands.edit_address: self.toolbar.address.take_focus,
            commands.new_tab: self.open_tab,
            commands.close_tab: lambda: tabs.close(tabs.all[tabs.bar.currentIndex()]),
            commands.next_tab: partial(tabs.step, 1),
            commands.previous_tab: partial(tabs.step, -1),
            commands.last_tab: lambda: tabs.select(tabs.all[-1]),
            commands.settings: self.open_settings,
            commands.close_window: self.close,
            commands.quit: on_quit,
        }
        for index, action in enumerate(commands.numbered_tabs):
            handlers[action] = partial(tabs.bar.setCurrentIndex, index)
        for action, handler in handlers.items():
            action.triggered.connect(lambda _=False, handler=handler: handler())

    def _act(self, action: QWebEnginePage.WebAction) -> None:
        if isinstance(tab := self.tabs.current, WebTab):
            tab.page.triggerAction(action)

    def _navigate(self, typed: str) -> None:
        tab = self.tabs.current
        if not isinstance(tab, WebTab):
            self._take_over_new_tab(tab := self._new_web_tab())
        self._load(tab, typed)

    def _load(self, tab: WebTab, typed: str) -> None:
        tab.page.setUrl(QUrl(destination(typed)))
        tab.setFocus()

    def _take_over_new_tab(self, tab: Tab) -> None:
        """Opens `tab` in place of the one in front if that is empty, and else beside it."""
        before = self.tabs.current
        self.tabs.add(tab, after=before)
        if isinstance(before, NewTab):
            self.tabs.close(before)

    def _new_web_tab(self) -> WebTab:
        tab = WebTab(self._web_profile)
        tab.page.newWindowRequested.connect(partial(self._open_link, tab))
        tab.page.windowCloseRequested.connect(partial(self.tabs.close, tab))
        self.web_tab_opened.emit(tab)
        return tab

    def _open_link(self, opener: WebTab, request: QWebEngineNewWindowRequest) -> None:
        # Without a click behind it, a page could put itself in front of Settings.
        if request.isUserInitiated() and opener in self.tabs.all:
            behind = request.destination() == QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab
            self.tabs.add(tab := self._new_web_tab(), after=opener, select=not behind)
            request.openIn(tab.page)

    def _close_tabs(self) -> None:
        with QSignalBlocker(self.tabs):
            for tab in self.tabs.all[::-1]:
                self.tabs.close(tab)

    def _switched(self) -> None:
        self._show_current()
        self.toolbar.address.revert()
        if (tab := self.tabs.current) and not self.tabs.bar.hasFocus():
            (self.toolbar.address if isinstance(tab, NewTab) else tab).setFocus()

    def _show_current(self) -> None:
        if tab := self.tabs.current:
            state, profile = tab.state, self._link.profile.name
            self.toolbar.show_state(state)
            # Qt reads a lone [*] as its mark for unsaved changes.
            title = one_line(state.title).replace("[*]", "[*][*]")
            self.setWindowTitle(f"{title} – Maho" + ("" if profile == DEFAULT else f" ({profile})"))
