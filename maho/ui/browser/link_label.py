"""Where the link under the pointer leads, in the page's corner."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QWidget

from maho.ui.browser.identity import origin_of, shown
from maho.ui.widgets.text import Text


class LinkLabel(Text):
    def __init__(self, view: QWidget) -> None:
        super().__init__()
        self._view = view
        self.setParent(view)
        self.setWordWrap(False)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_link(self, link: QUrl | str) -> None:
        url, room, metrics = QUrl(link), self._view.width() * 3 // 4, self.fontMetrics()
        # The end of the site's name says whose it is, so that is never what gets cut.
        origin = origin_of(url)
        site = metrics.elidedText(origin, Qt.TextElideMode.ElideLeft, room)
        rest = shown(url)[len(origin) :][:500]
        self.setText(
            site
            + metrics.elidedText(rest, Qt.TextElideMode.ElideRight, room - metrics.horizontalAdvance(site))
        )
        self.adjustSize()
        self.move(0, self._view.height() - self.height())
        self.setVisible(not url.isEmpty())
        self.raise_()
