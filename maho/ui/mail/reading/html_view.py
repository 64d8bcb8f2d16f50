"""A mail's HTML. Importing this loads the web engine."""

from string import Template
from typing import Final

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QColor
from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest, QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

from helper.api.mail_page import MailHtml
from maho.ui.browser.page import BasePage
from maho.ui.crossing import CoreLink
from maho.ui.mail.reading.sealed import SealedProfile
from maho.ui.theme import colour
from maho.ui.widgets.layout import column
from maho.ui.widgets.menus import pop_up

_STYLE: Final = Template("""<style>
html { background: $paper; color: $ink; color-scheme: $scheme; font: ${size}pt/1.45 "$family", sans-serif }
body { margin: 0; overflow-wrap: break-word }
.maho-body { padding: 16px 20px; box-sizing: border-box }
.maho-body:only-of-type { min-height: 100vh }
a { color: $link }
img { max-width: 100%; object-fit: contain }
pre { white-space: pre-wrap }
blockquote { margin: 0.5em 0; padding-left: 1em; border-left: 3px solid #8886 }
</style>""")
_NOTHING: Final = MailHtml("", has_remote_pictures=False, sets_colours=False)


class _Page(BasePage):
    link_clicked = Signal(QUrl)

    def __init__(self, sealed: SealedProfile, view: QWebEngineView) -> None:
        super().__init__(sealed.profile, view)
        self._sealed = sealed
        self.newWindowRequested.connect(self._new_window)

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, _: bool) -> bool:
        if kind == QWebEnginePage.NavigationType.NavigationTypeLinkClicked:
            self.link_clicked.emit(url)
        return url == self._sealed.url

    def _new_window(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.link_clicked.emit(request.requestedUrl())


class HtmlView(QWidget):
    link_clicked = Signal(QUrl)
    link_hovered = Signal(QUrl)

    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._shown = ("", _NOTHING, False)
        # Children are deleted in this order, and a page must go before its profile.
        holder = QWidget(self)
        self._sealed = SealedProfile(link, self)
        self.view = QWebEngineView(holder)
        self.view.setPage(page := _Page(self._sealed, self.view))
        self.view.setAccessibleName("Mail content")
        self.view.setAcceptDrops(False)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._offer_copying)
        page.link_clicked.connect(self.link_clicked)
        page.linkHovered.connect(lambda address: self.link_hovered.emit(QUrl(address)))
        holder.setLayout(column(self.view))
        self.setLayout(column(holder))
        self.setFocusProxy(self.view)

    def show_html(self, email_id: str, html: MailHtml, remote_pictures: bool) -> None:
        self._shown = (email_id, html, remote_pictures)
        # Colours that were chosen for a white page can't be read on a dark one.
        on_white = html.sets_colours
        paper = QColor("white") if on_white else colour("surface")
        style = _STYLE.substitute(
            paper=paper.name(),
            ink="#1c2128" if on_white else colour("text").name(),
            link="#2f4fc8" if on_white else colour("accent").name(),
            scheme="light" if paper.lightness() > 127 else "dark",
            size=self.font().pointSize() + 1,
            family=self.font().family(),
        )
        self.view.page().setBackgroundColor(paper)
        self.view.setUrl(self._sealed.hold(email_id, style + html.markup, remote_pictures=remote_pictures))

    def clear(self) -> None:
        if self._shown[0]:
            self.show_html("", _NOTHING, False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._shown[0] and not self._shown[1].sets_colours:
            self.show_html(*self._shown)

    def _offer_copying(self, point: QPoint) -> None:
        actions = [QWebEnginePage.WebAction.Copy, QWebEnginePage.WebAction.SelectAll]
        if self.view.lastContextMenuRequest().linkUrl().isValid():
            actions.append(QWebEnginePage.WebAction.CopyLinkToClipboard)
        pop_up(self.view, point, map(self.view.pageAction, actions))
