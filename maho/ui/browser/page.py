"""What a web page may do."""

from collections.abc import Callable, Sequence
from typing import Final

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEnginePage,
    QWebEngineProfile,
)

from maho.ui.browser.engine import DIALOG_SCHEME
from maho.ui.browser.identity import who

# Chromium shows or refuses these itself. Any other scheme belongs to another program.
_OWN_SCHEMES: Final = frozenset(
    "http https file about data blob filesystem javascript view-source qrc devtools"
    f" chrome chrome-error chrome-extension {DIALOG_SCHEME}".split()
)

# Qt puts a page's objection to being left as a confirm() with these words.
_OBJECTION: Final = "Are you sure you want to leave this page? Changes that you made may not be saved."


def is_external(url: QUrl) -> bool:
    return bool(url.scheme()) and url.scheme() not in _OWN_SCHEMES


class BasePage(QWebEnginePage):
    """What holds for a mail as for a web page."""

    def __init__(self, profile: QWebEngineProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        self.certificateError.connect(lambda error: error.rejectCertificate())

    def javaScriptConsoleMessage(self, *_: object) -> None:
        """Qt would print a page's text, and each blocked address, on the terminal."""


class WebPage(BasePage):
    """Qt's own dialogs are modal, so a page could keep the person from Settings with them.

    Here the page is answered at once, with Cancel unless the person has agreed to that very question.
    """

    # The asking origin, its words, and whether they are a question that OK would answer.
    spoke = Signal(QUrl, str, bool)
    # It was not left, as it has unsaved changes.
    objected = Signal()
    # Another page has begun to load.
    leaving = Signal()
    # It tried to go to an address that is for another program. Nothing was started.
    pointed_outside = Signal(QUrl)

    def __init__(self, profile: QWebEngineProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        # The files for an input, given its mode and the types that it accepts.
        self.files_for: Callable[[QWebEnginePage.FileSelectionMode, Sequence[str]], list[str]] = lambda *_: []
        self._may_object = True
        self._declined: tuple[QUrl, str] | None = None
        self._agreed: tuple[QUrl, str] | None = None
        self.fileSystemAccessRequested.connect(lambda request: request.reject())
        self.loadingChanged.connect(self._sort_load)

    @property
    def who_may_ask(self) -> str:
        """For requests of which Qt doesn't say the frame."""
        return who(self.url()) + " or a frame in it" * bool(self.mainFrame().children())

    def agree_next_time(self) -> None:
        self._agreed = self._declined

    def overrule_next_objection(self) -> None:
        self._may_object = False

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, old: Sequence[str], types: Sequence[str]
    ) -> list[str]:
        return self.files_for(mode, types)

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self.spoke.emit(origin, message, False)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        if message == _OBJECTION:
            is_heard, self._may_object = self._may_object, True
            if is_heard:
                self.objected.emit()
            return not is_heard
        question = (QUrl(origin), message)
        if question == self._agreed:
            self._agreed = None
            return True
        self._declined = question
        self.spoke.emit(origin, message, True)
        return False

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        self.spoke.emit(origin, message, False)
        return False, ""

    def _sort_load(self, load: QWebEngineLoadingInfo) -> None:
        has_begun = load.status() == QWebEngineLoadingInfo.LoadStatus.LoadStartedStatus
        if has_begun and not is_external(load.url()):
            self._may_object = True
            self.leaving.emit()
        # At its end, so that a redirect to another program counts too.
        elif not has_begun and is_external(load.url()):
            self.pointed_outside.emit(load.url())
