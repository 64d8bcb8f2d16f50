"""A page as it is kept between sessions."""

from PySide6.QtCore import QBuffer, QByteArray, QDataStream, QIODevice, QUrl
from PySide6.QtWebEngineCore import QWebEnginePage

from maho.browsing.records import SavedTab
from maho.ui.browser.identity import shown


def snapshot(page: QWebEnginePage, title: str) -> SavedTab | None:
    if not (address := shown(page.url())):
        return None
    trail, picture = QByteArray(), QBuffer()
    QDataStream(trail, QIODevice.OpenModeFlag.WriteOnly) << page.history()
    page.icon().pixmap(32).save(picture, "PNG")
    return SavedTab(address, title, bytes(picture.data().data()), bytes(trail.data()))


def restore(page: QWebEnginePage, saved: SavedTab) -> None:
    history = page.history()
    QDataStream(QByteArray(saved.trail)) >> history
    # It had not loaded yet, or another version of Qt wrote its trail.
    if not history.count() or shown(history.currentItem().url()) != saved.address:
        page.setUrl(QUrl(saved.address))
