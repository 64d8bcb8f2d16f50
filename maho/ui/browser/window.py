"""The browser's window."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMoveEvent
from PySide6.QtWidgets import QWidget

from maho.browsing.records import Records
from maho.profile.settings import SEARCH_ENGINE
from maho.ui.browser.address import chosen_engine, destination, is_mailto, search_for
from maho.ui.browser.closing import Closing
from maho.ui.browser.commands import Commands
from maho.ui.browser.demo_bar import DemoBar
from maho.ui.browser.downloads import Downloads
from maho.ui.browser.front import Front
from maho.ui.browser.full_screen import FullScreen
from maho.ui.browser.new_tab import NewTab
from maho.ui.browser.pages.library import Library
from maho.ui.browser.records_bar import RecordsBar
from maho.ui.browser.session import Session
from maho.ui.browser.site_data import remove_doomed_stores
from maho.ui.browser.strip import Strip
from maho.ui.browser.tab import Tab
from maho.ui.browser.tabs import Tabs
from maho.ui.browser.toolbar import Toolbar
from maho.ui.crossing import CoreLink
from maho.ui.settings.tab import SettingsTab
from maho.ui.start.page import StartPage
from maho.ui.widgets.actions import bind
from maho.ui.widgets.layout import column, group

if TYPE_CHECKING:
    from maho.ui.browser.web.host import WebHost
    from maho.ui.mail.host import MailHost


class Window(QWidget):
    """Closing it puts its tabs away. They come back when it is shown again."""

    closed = Signal()
    # With the WebTab, before it loads anything.
    web_tab_opened = Signal(object)
    # With a mailto: address that the person clicked or typed.
    mailto_opened = Signal(str)

    def __init__(self, link: CoreLink, on_quit: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self._quit = on_quit
        self.records = Records(link.profile.browsing_file)
        self.downloads = Downloads(self)
        self.tabs = tabs = Tabs(self)
        self.session = Session(tabs, self.records, lambda sleeper: self.web.revive(sleeper))
        self.commands = commands = Commands(self)
        self.toolbar = Toolbar(link, self.records, self.downloads, commands)
        frame = group(column(Strip(tabs, self.session, commands), self.toolbar, spacing=0))
        self.full_screen = FullScreen(self, frame, commands.stop)
        demo_bar, records_bar = DemoBar(), RecordsBar(self.records.database)
        self._closing = Closing(link, self)
        bars = (self.full_screen, demo_bar, records_bar, self._closing)
        self.setLayout(column(frame, *bars, tabs.stack, spacing=0, grow=tabs.stack))
        records_bar.refresh()
        if link.profile.is_demo:
            demo_bar.offer()
        self.setMinimumSize(640, 400)
        if not self.restoreGeometry(self.records.window_shape()):
            self.resize(1120, 780)

        Front(self, link.profile)
        Library(link, self)
        bind(
            {
                commands.new_tab: self.open_tab,
                commands.settings: self.open_settings,
                commands.full_screen: self.full_screen.toggle,
                commands.close_window: self.close,
                commands.quit: self.ask_to_quit,
                self.toolbar.permissions: partial(self.open_settings, SEARCH_ENGINE.page),
            }
        )
        self.toolbar.address.entered.connect(self._navigate)
        tabs.emptied.connect(self.close)

    @cached_property
    def web(self) -> "WebHost":
        # Chromium loads with the first web page, so the window needn't wait for it.
        from maho.ui.browser.web.host import WebHost

        return WebHost(self, self._link.profile)

    @property
    def has_web(self) -> bool:
        return "web" in vars(self)

    @cached_property
    def mail(self) -> "MailHost":
        from maho.ui.mail.host import MailHost  # Late, for the same reason.

        return MailHost(self._link, self)

    @cached_property
    def settings(self) -> SettingsTab:
        return SettingsTab(self._link, self.records.permissions)

    @cached_property
    def _start_page(self) -> StartPage:
        return StartPage(self._link, self.open_mail, self)

    def present(self) -> None:
        if not self.tabs.all:
            self.open_tab()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_tab(self, typed: str = "") -> None:
        has_resumed = self.session.begin()
        if is_mailto(typed):
            self.mailto_opened.emit(typed.strip())
        elif typed.strip():
            self.tabs.add(self.web.new_tab())
            self._navigate(typed)
        elif not has_resumed:
            self.tabs.add(NewTab(self._start_page))

    def search(self, words: str) -> None:
        self.open_tab(search_for(words, chosen_engine(self._link.settings)))

    def open_settings(self, page: str = "") -> None:
        self.open_native(self.settings)
        self.settings.turn_to(page)

    def open_mail(self) -> None:
        self.mail.open_in_steps()

    def compose(self, mailto_url: str) -> None:
        self.mail.compose(mailto_url)

    def open_native(self, tab: Tab) -> None:
        """Brings `tab` to the front, and opens it first if it isn't open."""
        self.session.begin()
        if tab in self.tabs.all:
            self.tabs.select(tab)
        else:
            self._take_over_new_tab(tab)

    def ask_to_quit(self) -> None:
        """As the person does. A signal or the desktop asks no page."""
        if self._closing.may_go_now("Quit", self._quit):
            self._quit()

    def dispose(self) -> None:
        """Deletes the pages, and only then their profile, which writes out its cookies."""
        self.blockSignals(True)
        self.downloads.cancel_all()
        self._put_away()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.records.close()
        self.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        remove_doomed_stores(self._link.profile)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closing.may_go_now("Close window", self._close_anyway):
            self._put_away()
            self.closed.emit()
        else:
            event.ignore()

    def moveEvent(self, _: QMoveEvent) -> None:
        self.toolbar.address.list.hide()
        # Qt reopens the window for its first web view, and would let the desktop place it anew.
        self.setAttribute(Qt.WidgetAttribute.WA_Moved, self.isVisible())

    def _close_anyway(self) -> None:
        self._put_away()
        self.close()

    def _put_away(self) -> None:
        self.full_screen.leave()
        self.session.end()
        self.records.save_window_shape(bytes(self.saveGeometry().data()))

    def _navigate(self, typed: str, beside: bool = False) -> None:
        if beside or is_mailto(typed):
            self.open_tab(typed)
            return
        if not (tab := self.web.front):
            self._take_over_new_tab(tab := self.web.new_tab())
        tab.load(destination(typed, chosen_engine(self._link.settings)))
        tab.setFocus()

    def _take_over_new_tab(self, tab: Tab) -> None:
        """Opens `tab` in place of the one in front if that is empty, and else beside it."""
        if isinstance(before := self.tabs.current, NewTab):
            self.tabs.replace(before, tab)
        else:
            self.tabs.add(tab, after=before)
