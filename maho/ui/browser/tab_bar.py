"""The row of tab titles. They narrow as more open, and then scroll."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar


class TabBar(QTabBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setTabsClosable(True)
        self.setMovable(True)
        self.setExpanding(False)
        self.setDrawBase(False)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.setUsesScrollButtons(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def tabSizeHint(self, index: int) -> QSize:
        return QSize(200, 34)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return QSize(110, 34)

    def minimumSizeHint(self) -> QSize:
        return self.minimumTabSizeHint(0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)
