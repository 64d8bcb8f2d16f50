"""The window's commands, each with its name, icon and keys. On macOS, Qt reads Ctrl as Command."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from maho.ui.theme import icon


class Commands:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.back = self._add("Back", "Alt+Left", "Ctrl+[", "Back", picture="back")
        self.forward = self._add("Forward", "Alt+Right", "Ctrl+]", "Forward", picture="forward")
        self.reload = self._add("Reload", "Ctrl+R", "F5", picture="reload")
        self.reload_afresh = self._add("Reload without the cache", "Ctrl+Shift+R")
        self.stop = self._add("Stop", "Esc", picture="close")
        self.edit_address = self._add("Edit the address", "Ctrl+L", "F6")
        self.new_tab = self._add("New tab", "Ctrl+T", picture="plus")
        self.close_tab = self._add("Close tab", "Ctrl+W", picture="close")
        self.next_tab = self._add("Next tab", "Ctrl+Tab", "Meta+Tab", "Ctrl+PgDown")
        self.previous_tab = self._add("Previous tab", "Ctrl+Shift+Tab", "Meta+Shift+Tab", "Ctrl+PgUp")
        self.numbered_tabs = [self._add(f"Tab {number}", f"Ctrl+{number}") for number in range(1, 9)]
        self.last_tab = self._add("Last tab", "Ctrl+9")
        self.settings = self._add("Settings", "Ctrl+,", picture="settings")
        self.close_window = self._add("Close window", "Ctrl+Shift+W")
        self.quit = self._add("Quit", "Ctrl+Q")

    def _add(self, name: str, *keys: str, picture: str = "") -> QAction:
        action = QAction(name, self._window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(f"{name} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        if picture:
            action.setIcon(icon(picture))
        self._window.addAction(action)
        return action
