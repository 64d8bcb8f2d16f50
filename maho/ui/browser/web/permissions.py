"""Asking the person about a site's requests for the camera, the location and the like."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWebEngineCore import QWebEnginePermission

from maho.browsing.sites import Permissions
from maho.ui.browser.abilities import ABILITIES
from maho.ui.browser.identity import origin_of
from maho.ui.browser.questions import GuardedQuestion, Questions
from maho.ui.browser.web_tab import WebTab


class PermissionPrompts(QObject):
    def __init__(self, permissions: Permissions, parent: QObject) -> None:
        super().__init__(parent)
        self._permissions = permissions
        # Chromium holds on to these answers, even across a reload, until they are reset.
        self._given: list[QWebEnginePermission] = []
        permissions.on_forgotten = self._take_back

    def watch(self, tab: WebTab) -> None:
        tab.page.permissionRequested.connect(partial(self._decide, tab.questions))
        # "Not now" lasts only as long as the page.
        tab.page.leaving.connect(self._take_back)

    def _decide(self, questions: Questions, request: QWebEnginePermission) -> None:
        origin, ability = key = _key(request)
        if not origin or ability not in ABILITIES:
            request.deny()
        elif key in self._permissions.answers:
            self._give(request, self._permissions.answers[key])
        else:
            question = GuardedQuestion(
                f"{origin} wants to {ABILITIES[ability]}.",
                {
                    "Allow": partial(self._remember, request, True),
                    "Block": partial(self._remember, request, False),
                },
                dismissal="Not now",
                on_dismissed=partial(self._give, request, False),
            )
            questions.ask(ability, question)

    def _remember(self, request: QWebEnginePermission, allowed: bool) -> None:
        self._permissions.remember(*_key(request), allowed)
        self._give(request, allowed)

    def _give(self, request: QWebEnginePermission, allowed: bool) -> None:
        self._given.append(request)
        (request.grant if allowed else request.deny)()

    def _take_back(self) -> None:
        given, self._given = self._given, []
        for request in given:
            if _key(request) in self._permissions.answers:
                self._given.append(request)
            else:
                request.reset()


def _key(request: QWebEnginePermission) -> tuple[str, str]:
    return origin_of(request.origin()), request.permissionType().name
