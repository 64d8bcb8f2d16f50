"""What a web page may do."""

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile


class WebPage(QWebEnginePage):
    """Qt's own alert and confirm boxes are modal, so a page could keep the person from Settings with them.

    Here the page is answered at once, with Cancel unless the person has agreed to that very question.
    """

    # The asking origin, its words, and whether they are a question that OK would answer.
    spoke = Signal(QUrl, str, bool)

    def __init__(self, profile: QWebEngineProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        self._declined: tuple[QUrl, str] | None = None
        self._agreed: tuple[QUrl, str] | None = None
        self.certificateError.connect(lambda error: error.rejectCertificate())
        self.permissionRequested.connect(lambda permission: permission.deny())

    def agree_next_time(self) -> None:
        self._agreed = self._declined

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self.spoke.emit(origin, message, False)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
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

    def javaScriptConsoleMessage(self, *_: object) -> None:
        """Qt would print a page's text on the terminal."""
