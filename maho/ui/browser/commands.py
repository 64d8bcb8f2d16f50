"""The window's commands. docs/browser.md lists them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from maho.ui.browser.tab import TabState
from maho.ui.widgets.actions import command


class Commands:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.back = self.add("Back", "Alt+Left", "Ctrl+[", "Back", picture="back")
        self.forward = self.add("Forward", "Alt+Right", "Ctrl+]", "Forward", picture="forward")
        self.reload = self.add("Reload", "Ctrl+R", "F5", picture="reload")
        self.reload_afresh = self.add("Reload without the cache", "Ctrl+Shift+R")
        self.stop = self.add("Stop", "Esc", picture="close")
        self.edit_address = self.add("Edit the address", "Ctrl+L", "F6", "Alt+D")
        self.go_to_bar = self.add("Go to the bar above the page", "F8")
        self.find = self.add("Find in page", "Ctrl+F", picture="find")
        self.find_next = self.add("Find next", "Ctrl+G", "F3")
        self.find_previous = self.add("Find previous", "Ctrl+Shift+G", "Shift+F3")
        self.zoom_in = self.add("Zoom in", "Ctrl++", "Ctrl+=")
        self.zoom_out = self.add("Zoom out", "Ctrl+-")
        self.reset_zoom = self.add("Reset zoom", "Ctrl+0")
        self.save_page = self.add("Save page", "Ctrl+S")
        self.star = self.add("Bookmark this page", "Ctrl+D", picture="star")

        self.new_tab = self.add("New tab", "Ctrl+T", picture="plus")
        self.close_tab = self.add("Close tab", "Ctrl+W", picture="close")
        self.reopen_tab = self.add("Reopen closed tab", "Ctrl+Shift+T")
        self.next_tab = self.add("Next tab", "Ctrl+Tab", "Meta+Tab", "Ctrl+PgDown")
        self.previous_tab = self.add("Previous tab", "Ctrl+Shift+Tab", "Meta+Shift+Tab", "Ctrl+PgUp")
        self.move_tab_right = self.add("Move tab right", "Ctrl+Shift+PgDown")
        self.move_tab_left = self.add("Move tab left", "Ctrl+Shift+PgUp")
        self.numbered_tabs = [self.add(f"Tab {number}", f"Ctrl+{number}") for number in range(1, 9)]
        self.last_tab = self.add("Last tab", "Ctrl+9")
        self.list_tabs = self.add("List all tabs", "Ctrl+Shift+E", picture="down")

        # macOS keeps Command+H for hiding a program.
        self.history = self.add("History", "Ctrl+Shift+H", "Ctrl+H", picture="history")
        self.bookmarks = self.add("Bookmarks", "Ctrl+Shift+O", picture="star")
        self.downloads = self.add("Downloads", "Ctrl+J", picture="downloads")
        self.clear_data = self.add("Clear browsing data…", "Ctrl+Shift+Del")
        self.settings = self.add("Settings", "Ctrl+,", picture="settings")
        self.menu = self.add("Menu", "F10", picture="menu")
        self.full_screen = self.add("Full screen", "F11", "Ctrl+Meta+F")
        self.close_window = self.add("Close window", "Ctrl+Shift+W")
        self.quit = self.add("Quit", "Ctrl+Q")

    def add(self, name: str, *keys: str, picture: str = "") -> QAction:
        action = command(self._window, name, *keys, picture=picture)
        action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        return action

    def suit(self, state: TabState) -> None:
        """A disabled command leaves its keys to the native tab in front."""
        self.back.setEnabled(state.can_go_back)
        self.forward.setEnabled(state.can_go_forward)
        self.stop.setEnabled(state.loading)
        for action in (
            *(self.reload, self.reload_afresh, self.go_to_bar, self.save_page, self.star),
            *(self.find, self.find_next, self.find_previous, self.zoom_in, self.zoom_out, self.reset_zoom),
        ):
            action.setEnabled(bool(state.address))
