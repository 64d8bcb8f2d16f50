"""The window's commands, each with its name, icon and keys. On macOS, Qt reads Ctrl as Command."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from maho.ui.theme import icon


class Commands:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.back = self.add("Back", "Alt+Left", "Ctrl+[", "Back", picture="back")
        self.forward = self.add("Forward", "Alt+Right", "Ctrl+]", "Forward", picture="forward")
        self.reload = self.add("Reload", "Ctrl+R", "F5", picture="reload")
        self.reload_afresh = self.add("Reload without the cache", "Ctrl+Shift+R")
        self.stop = self.add("Stop", "Esc", picture="close")
        self.edit_address = self.add("Edit the address", "Ctrl+L", "F6")
        self.new_tab = self.add("New tab", "Ctrl+T", picture="plus")
        self.close_tab = self.add("Close tab", "Ctrl+W", picture="close")
        self.next_tab = self.add("Next tab", "Ctrl+Tab", "Meta+Tab", "Ctrl+PgDown")
        self.previous_tab = self.add("Previous tab", "Ctrl+Shift+Tab", "Meta+Shift+Tab", "Ctrl+PgUp")
        self.numbered_tabs = [self.add(f"Tab {number}", f"Ctrl+{number}") for number in range(1, 9)]
        self.last_tab = self.add("Last tab", "Ctrl+9")
        self.settings = self.add("Settings", "Ctrl+,", picture="settings")
        self.close_window = self.add("Close window", "Ctrl+Shift+W")
        self.quit = self.add("Quit", "Ctrl+Q")

    def add(self, name: str, *keys: str, picture: str = "") -> QAction:
        action = QAction(name, self._window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(f"{name} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        if picture:
            action.setIcon(icon(picture))
        self._window.addAction(action)
        return action
