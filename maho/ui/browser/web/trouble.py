"""What a tab shows in place of a page that failed to load, or crashed."""

from collections.abc import Callable
from typing import Final, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo
from PySide6.QtWidgets import QLabel, QWidget

from maho.ui.browser.identity import who
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, column, group, padded, row
from maho.ui.widgets.text import Text, Wrapped


class Trouble(NamedTuple):
    picture: str
    title: str
    advice: str
    detail: str = ""


CRASHED: Final = Trouble("insecure", "This page crashed", "Your other tabs are fine. Try again to reload it.")
_OFFLINE: Final = Trouble("globe", "You are offline", "Check your network connection, then try again.")
_NOT_FOUND: Final = Trouble(
    "globe", "This site can't be found", "Check the address for typing mistakes, and that you are online."
)
_UNREACHABLE: Final = Trouble(
    "globe",
    "This site can't be reached",
    "It may be down or busy. Check your connection, or try again later.",
)
_UNTRUSTED: Final = Trouble(
    "insecure",
    "This connection isn't safe",
    "Maho can't confirm that this site is who it claims to be, so it sent nothing and won't open the page."
    " Someone may be posing as the site, or its certificate may have lapsed. Check the address and this"
    " computer's clock. On public Wi-Fi, sign in to the network first.",
)
_OTHER: Final = Trouble("globe", "This page can't be shown", "Check the address, or try again later.")
_BY_ERROR: Final = {
    "net::ERR_INTERNET_DISCONNECTED": _OFFLINE,
    "net::ERR_NAME_NOT_RESOLVED": _NOT_FOUND,
    "net::ERR_NAME_RESOLUTION_FAILED": _NOT_FOUND,
    "net::ERR_FILE_NOT_FOUND": Trouble(
        "local", "There is no such file", "It may have been moved or deleted."
    ),
    "net::ERR_CACHE_MISS": Trouble(
        "globe",
        "This page came from a form",
        "Trying again sends the form again, and may repeat what it did.",
    ),
}
_BY_DOMAIN: Final = {
    QWebEngineLoadingInfo.ErrorDomain.CertificateErrorDomain: _UNTRUSTED,
    QWebEngineLoadingInfo.ErrorDomain.ConnectionErrorDomain: _UNREACHABLE,
}


def trouble_with(load: QWebEngineLoadingInfo) -> Trouble | None:
    """A server's own error page is no trouble: it is shown."""
    if load.status() != QWebEngineLoadingInfo.LoadStatus.LoadFailedStatus or not load.isErrorPage():
        return None
    trouble = _BY_ERROR.get(load.errorString()) or _BY_DOMAIN.get(load.errorDomain(), _OTHER)
    return trouble._replace(detail=f"{who(load.url())}: {load.errorString().removeprefix('net::')}")


class TroublePage(QWidget):
    def __init__(self, try_again: Callable[[], None]) -> None:
        super().__init__()
        self._picture = QLabel()
        self._title, self._advice, self._detail = Text(role="title"), Text(), Wrapped(role="muted")
        self._advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        button = Button("Try again", try_again, "primary")
        words = (self._picture, self._title, self._advice, self._detail)
        content = group(column(STRETCH, *words, row(button, STRETCH), STRETCH, STRETCH, spacing=14))
        content.setMaximumWidth(540)
        self.setLayout(padded(row(content), 32, 16))
        self.setFocusProxy(button)
        self.hide()

    def explain(self, trouble: Trouble) -> None:
        self._picture.setPixmap(icon(trouble.picture).pixmap(48))
        self._title.setText(trouble.title)
        self._advice.setText(trouble.advice)
        self._detail.setText(trouble.detail)
        self._detail.setVisible(bool(trouble.detail))
        self.setAccessibleName(trouble.title)
