"""Maho's presence on the desktop: the window, the tray icon, and what closing the window means."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import shiboken6
from PySide6.QtCore import QObject, QProcess
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from maho.ui.approval.presenter import Presenter
from maho.ui.codes.offer import CodeOffer
from maho.ui.crossing import CoreLink
from maho.ui.display import has_real_display
from maho.ui.indicator.buttons import Indicator
from maho.ui.indicator.tray import Tray
from maho.ui.indicator.watch import AgentWatch
from maho.ui.theme import icon
from maho.ui.widgets.controls import IconButton

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class Shell(QObject):
    def __init__(self, link: CoreLink, *, headless: bool, on_quit: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self._headless = headless
        self._quit = on_quit
        self._window: Window | None = None

        self._menu = QMenu()
        self._menu.addAction("Open", self._raise_window)
        self._menu.addAction("Settings", self._open_settings)
        self._menu.addSeparator()
        self._menu.addAction("Quit", self._ask_to_quit)
        self._presenter = Presenter(link, self._notify, self)
        self.agents = AgentWatch(link, self)
        self.tray = Tray(
            self.agents,
            self._menu,
            f"Maho ({link.profile.name})",
            show_prompt=self._presenter.bring_forward,
            show_panel=self._open_panel,
            parent=self,
        )
        self.tray.activated.connect(self._tray_activated)

        link.sign_in_wanted.connect(self._ask_to_sign_in)
        link.changed.connect(self._update_tray)
        link.launched.connect(self.open)

    @property
    def window(self) -> "Window":
        if self._window is None:
            # Imported late, so that a headless Maho never loads the web engine.
            from maho.ui.browser.window import Window

            self._window = Window(self._link, self._quit)
            self._window.closed.connect(self._window_closed)
            self._furnish(self._window)
        return self._window

    def open(self, address: str) -> None:
        self.window.open_tab(address)
        self.window.present()

    def hide(self) -> None:
        self.tray.hide()
        self._presenter.dismiss()
        if self._window:
            self._window.hide()

    def dispose(self) -> None:
        self._presenter.dismiss()
        if self._window:
            self._window.dispose()
        shiboken6.delete(self.agents)
        shiboken6.delete(self.tray)
        shiboken6.delete(self._menu)

    def _furnish(self, window: "Window") -> None:
        mail = window.commands.add("Mail page", "Ctrl+Shift+M", picture="mail/mail")
        mail.triggered.connect(window.open_mail)
        window.mailto_opened.connect(window.compose)
        window.toolbar.add(IconButton(mail))
        offer = CodeOffer(self._link, window.tabs, window.commands)
        window.web_tab_opened.connect(offer.watch)
        self._indicator = Indicator(self.agents, window.commands, self._presenter.bring_forward, window)
        window.toolbar.add(offer)
        window.toolbar.add(self._indicator)

    def _ask_to_quit(self) -> None:
        if self._window:
            self._window.ask_to_quit()
        else:
            self._quit()

    def _open_panel(self) -> None:
        self.window.present()
        self._indicator.open_panel()

    def _raise_window(self) -> None:
        self.window.present()

    def _open_settings(self) -> None:
        self.window.open_settings()
        self.window.present()

    def _ask_to_sign_in(self, account_id: str) -> None:
        self._open_settings()
        self.window.settings.ask_to_sign_in(account_id)

    def _notify(self, title: str, text: str) -> None:
        if self.tray.isVisible():
            self.tray.showMessage(title, text, icon("maho"))
        elif has_real_display():
            # Qt notifies only through a tray, and GNOME has none.
            QProcess.startDetached("notify-send", ["--app-name=Maho", title, text])

    def _tray_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._raise_window()

    def _update_tray(self) -> None:
        self.tray.setVisible(self._link.conditions.mail_enabled and QSystemTrayIcon.isSystemTrayAvailable())

    def _window_closed(self) -> None:
        self._update_tray()
        if not (self._headless or self.tray.isVisible()):
            self._quit()
