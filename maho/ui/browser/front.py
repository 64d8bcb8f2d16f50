"""Keeps the toolbar, the commands, the window's title and the keyboard with the tab in front."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from maho.profile.paths import DEFAULT, Profile
from maho.ui.browser.new_tab import NewTab
from maho.ui.widgets.actions import bind
from maho.ui.widgets.text import one_line

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class Front(QObject):
    def __init__(self, window: "Window", profile: Profile) -> None:
        super().__init__(window)
        self._window = window
        self._program = "Maho" if profile.name == DEFAULT else f"Maho ({profile.name})"
        window.tabs.current_changed.connect(self._show)
        window.tabs.switched.connect(self._switched)
        bind({window.commands.edit_address: self._edit_address})

    def _edit_address(self) -> None:
        self._window.full_screen.leave()
        self._window.toolbar.address.take_focus()

    def _switched(self) -> None:
        tabs, address = self._window.tabs, self._window.toolbar.address
        self._window.full_screen.leave()
        self._show()
        address.revert()
        if (tab := tabs.current) and not tabs.bar.hasFocus():
            (address if isinstance(tab, NewTab) else tab).setFocus()

    def _show(self) -> None:
        if tab := self._window.tabs.current:
            state = tab.state
            self._window.commands.suit(state)
            self._window.toolbar.show_state(state)
            # Qt reads a lone [*] as its mark for unsaved changes.
            title = one_line(state.title).replace("[*]", "[*][*]")
            self._window.setWindowTitle(f"{title} – {self._program}")
