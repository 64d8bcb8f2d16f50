"""Back, forward, reload, the address bar and the menu."""

from typing import Final

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from maho.browsing.records import Records
from maho.browsing.sites import NORMAL_ZOOM
from maho.ui.browser.address_bar import AddressBar
from maho.ui.browser.commands import Commands
from maho.ui.browser.downloads import Downloads
from maho.ui.browser.tab import Connection, TabState
from maho.ui.crossing import CoreLink
from maho.ui.theme import icon
from maho.ui.widgets.actions import bind
from maho.ui.widgets.controls import IconButton
from maho.ui.widgets.keys import chain_tab_stops, tab_stops
from maho.ui.widgets.layout import padded, row
from maho.ui.widgets.menus import drop_down, pop_up
from maho.ui.widgets.ring import ring
from maho.ui.widgets.text import one_line

# Its icon, its name, and what it means.
_CONNECTIONS: Final[dict[Connection, tuple[str, str, str]]] = {
    "none": ("find", "", ""),
    "secure": ("secure", "Secure connection", "Encrypted, and the site's certificate is valid"),
    "insecure": ("insecure", "Not secure", "Not encrypted: others on the network can read and change it"),
    "local": ("local", "Local file", "A file on this computer"),
}


class Toolbar(QFrame):
    def __init__(self, link: CoreLink, records: Records, downloads: Downloads, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._bookmarks = records.bookmarks
        self._downloads = downloads
        self._state = TabState("", icon("globe"))
        self.address = AddressBar(link, records)
        self.permissions = QAction("Site permissions…", self)
        self._connection = IconButton(QAction(self))
        self._reload = IconButton(commands.reload)
        self._stop = IconButton(commands.stop)
        self._zoom = QToolButton()
        self._star = IconButton(commands.star)
        self._downloading = IconButton(commands.downloads)
        self._more = IconButton(commands.menu)
        self._added = row(spacing=0)
        self._last_stop: QWidget = self._downloading

        steps = row(
            IconButton(commands.back), IconButton(commands.forward), self._reload, self._stop, spacing=0
        )
        middle = row(self._connection, self.address, self._zoom, self._star, spacing=2, grow=self.address)
        ends = row(self._downloading, self._added, IconButton(commands.settings), self._more, spacing=0)
        self.setLayout(padded(row(steps, middle, ends, grow=middle), 8, 6))
        self._downloading.hide()

        self._zoom.clicked.connect(commands.reset_zoom.trigger)
        self._connection.clicked.connect(self._explain_connection)
        downloads.changed.connect(self._show_downloads)
        records.bookmarks.listeners.append(self._show_star)
        bind({commands.menu: self._offer_menu, commands.star: self._toggle_star})

    def add(self, widget: QWidget) -> None:
        """Puts it after the address bar, before Settings and the menu."""
        self._added.addWidget(widget)
        chain_tab_stops(stops := [self._last_stop, *tab_stops(widget)])
        self._last_stop = stops[-1]

    def show_state(self, state: TabState) -> None:
        self._state = state
        self.address.show_address(state.address)
        self._reload.setVisible(not state.loading)
        self._stop.setVisible(state.loading)
        self._zoom.setText(f"{state.zoom}%")
        self._zoom.setAccessibleName(f"Reset zoom from {state.zoom}%")
        self._zoom.setVisible(state.zoom != NORMAL_ZOOM)
        self._show_star()
        self._show_connection(state.connection)

    def _show_connection(self, connection: Connection) -> None:
        picture, name, meaning = _CONNECTIONS[connection]
        action, style = self._connection.defaultAction(), Qt.ToolButtonStyle
        action.setIcon(icon("globe" if connection == "none" and self._state.address else picture))
        action.setText(name or "No connection")
        action.setToolTip(meaning)
        action.setEnabled(bool(name))
        is_warning = connection == "insecure"
        self._connection.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if is_warning else style.ToolButtonIconOnly
        )

    def _explain_connection(self) -> None:
        meaning = QAction(self._connection.toolTip(), self._connection, enabled=False)
        pop_up(self._connection, QPoint(0, self._connection.height()), [meaning, None, self.permissions])

    def _show_star(self) -> None:
        is_starred = self._state.address in self._bookmarks
        self._commands.star.setIcon(icon("bookmarked" if is_starred else "star"))
        self._commands.star.setText("Remove bookmark" if is_starred else "Bookmark this page")
        self._star.setVisible(bool(self._state.address))

    def _toggle_star(self) -> None:
        if self._state.address in self._bookmarks:
            self._bookmarks.remove(self._state.address)
        else:
            self._bookmarks.add(self._state.address, one_line(self._state.title))

    def _show_downloads(self) -> None:
        percent = self._downloads.percent
        self._downloading.setIcon(icon("downloads") if percent is None else ring(percent))
        self._downloading.show()

    def _offer_menu(self) -> None:
        it = self._commands
        drop_down(
            self._more,
            [
                *(it.new_tab, it.reopen_tab, None),
                *(it.bookmarks, it.history, it.downloads, it.clear_data, None),
                *(it.find, it.save_page, it.zoom_in, it.zoom_out, it.reset_zoom, it.full_screen, None),
                *(it.settings, it.quit),
            ],
        )
