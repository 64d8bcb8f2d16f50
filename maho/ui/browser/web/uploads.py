"""The file picker, without a nested event loop. uploads.js is the page's half."""

from collections.abc import Sequence
from typing import Final

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QFileDialog

from maho.ui.browser.page import WebPage
from maho.ui.browser.scripts import inject, script_source
from maho.ui.widgets.paths import pick_paths

_Selection = WebPage.FileSelectionMode
_MODES: Final = {
    _Selection.FileSelectOpen: QFileDialog.FileMode.ExistingFile,
    _Selection.FileSelectOpenMultiple: QFileDialog.FileMode.ExistingFiles,
    _Selection.FileSelectUploadFolder: QFileDialog.FileMode.Directory,
}
_OFFER_MS: Final = 5000
_MARK: Final = ".maho"


class Uploads(QObject):
    def __init__(self, page: WebPage, view: QWebEngineView) -> None:
        super().__init__(page)
        self._page = page
        self._view = view
        # The mark of the document that the picker was opened for, and what the person chose there.
        self._asker = ""
        self._chosen: list[str] = []
        # Files that the input never came back for must not go to a later one.
        self._expiry = QTimer(self, singleShot=True, interval=_OFFER_MS)
        self._expiry.timeout.connect(self._withdraw)
        inject(page, script_source("uploads"), in_frames=True)
        page.files_for = self._answer
        page.leaving.connect(self._withdraw)

    def _answer(self, selection: WebPage.FileSelectionMode, types: Sequence[str]) -> list[str]:
        asker = next((kind for kind in types if kind.startswith(_MARK)), "")
        if self._chosen and asker == self._asker:
            files, self._chosen = self._chosen, []
            return files
        # A frame that has taken the keyboard gets the key press, and can ask in the input's place.
        if asker and not self._chosen and selection in _MODES and self._view.isVisible():
            self._withdraw()
            self._asker = asker
            pick_paths(self._view, f"Upload to {self._page.who_may_ask}", _MODES[selection], self._offer)
        return []

    def _offer(self, files: list[str]) -> None:
        self._chosen = files
        self._expiry.start()
        # A page may ask for files only after real input.
        if target := self._view.focusProxy():
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                QCoreApplication.sendEvent(
                    target, QKeyEvent(kind, Qt.Key.Key_F24, Qt.KeyboardModifier.NoModifier)
                )

    def _withdraw(self) -> None:
        self._chosen = []
        for picker in self._view.findChildren(QFileDialog):
            picker.reject()
