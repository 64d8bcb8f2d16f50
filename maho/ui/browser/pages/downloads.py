"""The Downloads page."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from maho.ui.browser.downloads import Download, Downloads
from maho.ui.browser.tab import Tab, TabState
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button, Progress
from maho.ui.widgets.layout import Card, Page, column, row
from maho.ui.widgets.text import Text, Wrapped, file_size


class DownloadsTab(Tab):
    def __init__(self, downloads: Downloads) -> None:
        super().__init__()
        self._empty = Text("Nothing has been downloaded since Maho started.", "muted")
        self._cards = column(spacing=10)
        page = Page()
        page.fill(Text("Downloads", "title"), self._empty, self._cards)
        self.setLayout(column(page))
        for download in downloads.all:
            self._add(download)
        downloads.added.connect(self._add)

    @property
    def state(self) -> TabState:
        return TabState("Downloads", icon("downloads"))

    def release(self) -> None:
        """The window keeps it for next time."""

    def _add(self, download: Download) -> None:
        self._empty.hide()
        self._cards.insertWidget(0, _DownloadCard(download))


class _DownloadCard(Card):
    def __init__(self, download: Download) -> None:
        super().__init__()
        self._download = download
        # Whole, as the end of a name says what kind of file it is.
        self._name = Wrapped(role="strong")
        self._status = Text(role="muted")
        self._progress = Progress(f"Progress of {download.name}")
        self._cancel = Button("Cancel", download.cancel)
        self._show = Button("Show in folder", self._show_folder)
        words = column(self._name, self._status, spacing=3)
        self.fill(row(words, self._cancel, self._show, spacing=16, grow=words), self._progress)
        self._refresh()
        download.changed.connect(self._refresh)

    def _refresh(self) -> None:
        download = self._download
        amount = file_size(download.received)
        if download.is_running and download.size:
            amount += f" of {file_size(download.size)}"
        self._name.setText(download.name)
        self._status.setText(download.problem or " · ".join(filter(None, [amount, download.source])))
        self._progress.show_share(download.received, download.size)
        self._progress.setVisible(download.is_running)
        self._cancel.setVisible(download.is_running)
        self._show.setVisible(not (download.is_running or download.problem))

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._download.folder))
