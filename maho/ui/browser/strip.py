"""The top of the window: the tabs' titles, with their buttons, keys and menus."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFrame

from maho.ui.browser.commands import Commands
from maho.ui.browser.session import Session
from maho.ui.browser.tabs import Tabs
from maho.ui.widgets.actions import bind
from maho.ui.widgets.controls import IconButton
from maho.ui.widgets.layout import STRETCH, row
from maho.ui.widgets.menus import Entry, drop_down, pop_up
from maho.ui.widgets.text import one_line


class Strip(QFrame):
    def __init__(self, tabs: Tabs, session: Session, commands: Commands) -> None:
        super().__init__()
        self._tabs = tabs
        self._session = session
        self._commands = commands
        lister = IconButton(commands.list_tabs)
        self.setLayout(row(tabs.bar, IconButton(commands.new_tab), STRETCH, lister, spacing=2))
        self.setContentsMargins(8, 6, 8, 0)

        tabs.bar.customContextMenuRequested.connect(self._offer_menu)
        bind({key: partial(tabs.bar.setCurrentIndex, at) for at, key in enumerate(commands.numbered_tabs)})
        bind(
            {
                commands.close_tab: lambda: tabs.ask_to_close(tabs.all[tabs.bar.currentIndex()]),
                commands.reopen_tab: session.reopen,
                commands.next_tab: partial(tabs.step, 1),
                commands.previous_tab: partial(tabs.step, -1),
                commands.move_tab_right: partial(tabs.shift, 1),
                commands.move_tab_left: partial(tabs.shift, -1),
                commands.last_tab: lambda: tabs.select(tabs.all[-1]),
                commands.list_tabs: lambda: drop_down(lister, self._every_tab()),
            }
        )

    def _every_tab(self) -> list[Entry]:
        return [(one_line(tab.state.title, 60), partial(self._tabs.select, tab)) for tab in self._tabs.all]

    def _offer_menu(self, at: QPoint) -> None:
        tabs = self._tabs
        # The menu key points at no tab in particular.
        index = tabs.bar.tabAt(at) if tabs.bar.underMouse() else -1
        index = tabs.bar.currentIndex() if index < 0 else index
        tab, before, after = tabs.all[index], tabs.all[:index], tabs.all[index + 1 :]
        entries: list[Entry] = [self._commands.new_tab]
        if saved := tab.saved():
            entries.append(("Duplicate tab", partial(self._session.open, saved, index + 1)))
        entries += [None, ("Close tab", partial(tabs.ask_to_close, tab))]
        if before or after:
            entries.append(("Close other tabs", partial(tabs.ask_to_close, *before, *after)))
        if after:
            entries.append(("Close tabs to the right", partial(tabs.ask_to_close, *after)))
        pop_up(tabs.bar, at, [*entries, None, self._commands.reopen_tab])
