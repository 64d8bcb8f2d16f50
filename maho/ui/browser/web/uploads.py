"""The file picker, without a nested event loop. uploads.js is the page's half."""

from typing import Final

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QFileDialog

from maho.ui.browser.identity import who
from maho.ui.browser.page import WebPage, script_source

_Selection = WebPage.FileSelectionMode
_MODES: Final = {
    _Selection.FileSelectOpen: QFileDialog.FileMode.ExistingFile,
    _Selection.FileSelectOpenMultiple: QFileDialog.FileMode.ExistingFiles,
    _Selection.FileSelectUploadFolder: QFileDialog.FileMode.Directory,
}
_OFFER_MS: Final = 5000


class Uploads(QObject):
    def __init__(self, page: WebPage, view: QWebEngineView) -> None:
        super().__init__(page)
        self._page = page
        self._view = view
        # Files that the input never came back for must not go to a later one.
        self._expiry = QTimer(self, singleShot=True, interval=_OFFER_MS)
        self._expiry.timeout.connect(self._withdraw)
        page.inject(script_source("uploads"), in_frames=True)
        page.files_wanted.connect(self._choose)
        page.leaving.connect(self._withdraw)

    def _choose(self, selection: WebPage.FileSelectionMode) -> None:
        if selection not in _MODES or not self._view.isVisible():
            return
        self._withdraw()
        picker = QFileDialog(self._view, f"Upload to {who(self._page.url())}")
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setFileMode(_MODES[selection])
        picker.filesSelected.connect(self._offer)
        picker.open()

    def _offer(self, files: list[str]) -> None:
        self._page.chosen_files = files
        self._expiry.start()
        # A page may ask for files only after real input.
        if target := self._view.focusProxy():
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                QCoreApplication.sendEvent(
                    target, QKeyEvent(kind, Qt.Key.Key_F24, Qt.KeyboardModifier.NoModifier)
                )

    def _withdraw(self) -> None:
        self._page.chosen_files = []
        for picker in self._view.findChildren(QFileDialog):
            picker.reject()
