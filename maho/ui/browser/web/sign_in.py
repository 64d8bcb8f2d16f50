"""HTTP authentication. Qt can't wait for a password, so the page is refused and then loaded again with it."""

import ctypes
from functools import partial
from typing import Final

import shiboken6
from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtNetwork import QAuthenticator

from maho.ui.browser.identity import origin_of
from maho.ui.browser.page import WebPage
from maho.ui.browser.questions import Question, Questions
from maho.ui.widgets.controls import Field

# Chromium loses a reload that comes while the refusal is still arriving. By then it surely has.
_LOADING_MS: Final = 3000


class SignIn(QObject):
    def __init__(self, page: WebPage, questions: Questions) -> None:
        super().__init__(page)
        self._page = page
        self._questions = questions
        # A name and password by who asked, each given once. Chromium keeps those that work, in memory.
        self._typed: dict[str, tuple[str, str]] = {}
        self._last_tried = ""
        self._reloading = QTimer(self, singleShot=True)
        self._reloading.timeout.connect(lambda: page.triggerAction(WebPage.WebAction.Reload))
        page.loadFinished.connect(self._loaded)
        page.leaving.connect(self._reloading.stop)
        page.authenticationRequired.connect(self._site_asks)
        page.proxyAuthenticationRequired.connect(self._proxy_asks)

    def _loaded(self) -> None:
        if self._reloading.isActive():
            self._reloading.start(0)

    def _site_asks(self, url: QUrl, authenticator: QAuthenticator) -> None:
        warning = "" if url.scheme() == "https" else " They would be sent unencrypted."
        origin = origin_of(url)
        # Another site's frame or picture must not catch a password that is being typed into the page.
        self._answer(origin, warning, authenticator, take_keyboard=origin == origin_of(self._page.url()))

    def _proxy_asks(self, _: QUrl, authenticator: QAuthenticator, host: str) -> None:
        self._answer(f"The proxy {host}", "", authenticator, take_keyboard=True)

    def _answer(
        self, asker: str, warning: str, authenticator: QAuthenticator, *, take_keyboard: bool
    ) -> None:
        if typed := self._typed.pop(asker, None):
            self._last_tried = asker
            authenticator.setUser(typed[0])
            authenticator.setPassword(typed[1])
            return
        _decline(authenticator)
        said = (
            "refused that name and password" if self._last_tried == asker else "asks for a name and password"
        )
        self._last_tried = ""
        # Qt queues its news that this load has begun, which would dismiss a bar that is shown before it.
        QTimer.singleShot(0, self, partial(self._ask, asker, f"{asker} {said}.{warning}", take_keyboard))

    def _ask(self, asker: str, text: str, take_keyboard: bool) -> None:
        name, password = Field("User name", "User name"), Field("Password", "Password", secret=True)

        def try_again() -> None:
            self._typed[asker] = (name.text(), password.text())
            self._reloading.start(_LOADING_MS if self._page.isLoading() else 0)

        question = Question(text, {"Sign in": try_again}, name, password, tone="warning")
        self._questions.ask("sign in", question, take_keyboard=take_keyboard)


def _decline(authenticator: QAuthenticator) -> None:
    """Qt tries an empty password 32 times unless it is assigned a null authenticator, which PySide can't do.

    Its clear() doesn't make it null. The class is one pointer, fixed by Qt's binary compatibility, so this
    swaps it with a null one's, and each is still freed once.
    """
    null = QAuthenticator()
    theirs, ours = (
        ctypes.c_void_p.from_address(shiboken6.getCppPointer(it)[0]) for it in (authenticator, null)
    )
    theirs.value, ours.value = ours.value, theirs.value
