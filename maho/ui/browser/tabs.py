"""The open tabs: a bar of their titles, and a stack of their contents."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

from maho.ui.browser.tab import Tab
from maho.ui.browser.tab_bar import TabBar
from maho.ui.widgets.text import no_mnemonic, one_line, tooltip


class Tabs(QObject):
    # Another tab came to the front.
    switched = Signal()
    # The tab in front has a new state.
    current_changed = Signal()
    # Any tab opened, closed, moved, came to the front or has a new state.
    changed = Signal()
    # With the tab, while it is still in its place.
    closing = Signal(object)
    emptied = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.bar = TabBar()
        self.stack = QStackedWidget()
        self.all: list[Tab] = []
        self._front: Tab | None = None
        self.bar.currentChanged.connect(self._bring_forward)
        self.bar.tabCloseRequested.connect(lambda index: self.ask_to_close(self.all[index]))
        self.bar.tabMoved.connect(lambda old, new: self.all.insert(new, self.all.pop(old)))
        self.bar.tabMoved.connect(self.changed)
        self.switched.connect(self.changed)

    @property
    def current(self) -> Tab | None:
        return self.all[self.bar.currentIndex()] if self.all else None

    def add(self, tab: Tab, *, after: Tab | None = None, select: bool = True) -> None:
        self.insert(self.all.index(after) + 1 if after else len(self.all), tab, select=select)

    def insert(self, index: int, tab: Tab, *, select: bool = True) -> None:
        index = min(index, len(self.all))
        self.all.insert(index, tab)
        self.stack.addWidget(tab)
        self.bar.insertTab(index, "")
        tab.changed.connect(self._relabel)
        self._label(tab)
        if select:
            self.select(tab)

    def select(self, tab: Tab) -> None:
        # A page can close itself while a menu names it.
        if tab in self.all:
            self.bar.setCurrentIndex(self.all.index(tab))

    def step(self, by: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + by) % len(self.all))

    def shift(self, by: int) -> None:
        index = self.bar.currentIndex()
        if 0 <= index + by < len(self.all):
            self.bar.moveTab(index, index + by)

    def replace(self, old: Tab, new: Tab) -> None:
        self.add(new, after=old, select=old is self.current)
        self._remove(old)

    def ask_to_close(self, *tabs: Tab) -> None:
        """As the person does. A tab with unsaved changes stays, and comes to the front."""
        for tab in self._in_closing_order(tabs):
            if tab.may_close_now():
                self.close(tab)

    def close(self, *tabs: Tab) -> None:
        for tab in self._in_closing_order(tabs):
            self.closing.emit(tab)
            self._remove(tab)

    def _in_closing_order(self, tabs: tuple[Tab, ...]) -> list[Tab]:
        # A page can still ask to close between leaving the window and being deleted.
        still_open = filter(self.all.__contains__, tabs)
        # The front one goes last, or each of the others would be shown in turn.
        return sorted(still_open, key=lambda tab: tab is self.current)

    def _remove(self, tab: Tab) -> None:
        index = self.all.index(tab)
        tab.changed.disconnect(self._relabel)
        del self.all[index]
        self.bar.removeTab(index)
        self.stack.removeWidget(tab)
        tab.release()
        self.changed.emit()
        if not self.all:
            self.emptied.emit()

    def _bring_forward(self) -> None:
        before, self._front = self._front, self.current
        if self._front and self._front is not before:
            self.stack.setCurrentWidget(self._front)
            self.stack.setFocusProxy(self._front)
            self.switched.emit()

    def _relabel(self) -> None:
        if isinstance(tab := self.sender(), Tab):
            self._label(tab)

    def _label(self, tab: Tab) -> None:
        index, state = self.all.index(tab), tab.state
        title = one_line(state.title)
        # Setting a text lays out every tab again.
        if self.bar.tabText(index) != (label := no_mnemonic(title)):
            self.bar.setTabText(index, label)
        self.bar.setTabToolTip(index, tooltip(title))
        self.bar.setTabIcon(index, state.icon)
        self.changed.emit()
        if tab is self.current:
            self.current_changed.emit()
