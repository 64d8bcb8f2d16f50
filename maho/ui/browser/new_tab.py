"""What a new tab shows until it is given an address."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from maho.ui.browser.tab import Tab, TabState
from maho.ui.theme import icon
from maho.ui.widgets.layout import column


class NewTab(Tab):
    """It borrows the window's one start page while it is in front."""

    def __init__(self, start_page: QWidget) -> None:
        super().__init__()
        self._start_page = start_page
        self._place = column()
        self.setLayout(self._place)

    @property
    def state(self) -> TabState:
        return TabState("New tab", icon("maho"))

    def showEvent(self, _: QShowEvent) -> None:
        if self._start_page.parent() is not self:
            self._place.addWidget(self._start_page)
            self._start_page.show()

    def release(self) -> None:
        if self._start_page.parent() is self:
            self._start_page.hide()
            self._start_page.setParent(self.window())
        super().release()
