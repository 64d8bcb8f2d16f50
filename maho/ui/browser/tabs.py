"""The open tabs: a bar of their titles, and a stack of their contents."""

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from maho.ui.browser.tab import Tab
from maho.ui.widgets.text import one_line, tooltip


class TabBar(QTabBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setTabsClosable(True)
        self.setMovable(True)
        self.setExpanding(False)
        self.setDrawBase(False)
        self.setElideMode(Qt.TextElideMode.ElideRight)

    def tabSizeHint(self, index: int) -> QSize:
        return QSize(200, 34)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return QSize(96, 34)

    def minimumSizeHint(self) -> QSize:
        return self.minimumTabSizeHint(0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)


class Tabs(QObject):
    # Another tab came to the front.
    switched = Signal()
    # The tab in front has a new state.
    current_changed = Signal()
    emptied = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.bar = TabBar()
        self.stack = QStackedWidget()
        self.all: list[Tab] = []
        self._front: Tab | None = None
        self.bar.currentChanged.connect(self._bring_forward)
        self.bar.tabCloseRequested.connect(lambda index: self.close(self.all[index]))
        self.bar.tabMoved.connect(lambda old, new: self.all.insert(new, self.all.pop(old)))

    @property
    def current(self) -> Tab | None:
        return self.all[self.bar.currentIndex()] if self.all else None

    def add(self, tab: Tab, *, after: Tab | None = None, select: bool = True) -> None:
        index = self.all.index(after) + 1 if after else len(self.all)
        self.all.insert(index, tab)
        self.stack.addWidget(tab)
        self.bar.insertTab(index, "")
        tab.changed.connect(self._relabel)
        self._label(tab)
        if select:
            self.select(tab)

    def select(self, tab: Tab) -> None:
        self.bar.setCurrentIndex(self.all.index(tab))

    def step(self, by: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + by) % len(self.all))

    def close(self, tab: Tab) -> None:
        # A page can still ask to close between leaving the window and being deleted.
        if tab not in self.all:
            return
        index = self.all.index(tab)
        tab.changed.disconnect(self._relabel)
        del self.all[index]
        self.bar.removeTab(index)
        self.stack.removeWidget(tab)
        tab.release()
        if not self.all:
            self.emptied.emit()

    def _bring_forward(self) -> None:
        before, self._front = self._front, self.current
        if self._front and self._front is not before:
            self.stack.setCurrentWidget(self._front)
            self.switched.emit()

    def _relabel(self) -> None:
        if isinstance(tab := self.sender(), Tab):
            self._label(tab)

    def _label(self, tab: Tab) -> None:
        index, state = self.all.index(tab), tab.state
        title = one_line(state.title)
        self.bar.setTabText(index, title.replace("&", "&&"))
        self.bar.setTabToolTip(index, tooltip(title))
        self.bar.setTabIcon(index, state.icon)
        if tab is self.current:
            self.current_changed.emit()
