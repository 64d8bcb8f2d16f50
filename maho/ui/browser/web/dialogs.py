"""A page's alert, confirm and prompt, as bars that hold up only that page.

Qt wants the answer before its call returns, which would take a nested event loop. So dialogs.js sends the top
frame's dialogs here as requests, which can wait. The rest are answered Cancel at once: see WebPage.
"""

import json
import secrets
from functools import partial
from typing import Final, Literal
from urllib.parse import unquote

import msgspec
from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import QWebEngineUrlRequestJob, QWebEngineUrlSchemeHandler

from maho.ui.browser.engine import DIALOG_SCHEME, answer_job
from maho.ui.browser.identity import origin_of, who
from maho.ui.browser.page import WebPage
from maho.ui.browser.questions import Answers, Question, Questions
from maho.ui.browser.scripts import inject, script_source
from maho.ui.widgets.controls import Field
from maho.ui.widgets.text import one_line

TOPIC: Final = "dialog"
_SHOWN_CHARS: Final = 400
# From this many on one page, the person can silence it.
_PESTERING: Final = 3
_Dialog = tuple[Literal["alert", "confirm", "prompt"], str, str]


class Dialogs(QObject):
    def __init__(self, page: WebPage, questions: Questions) -> None:
        super().__init__(page)
        self._page = page
        self._questions = questions
        self._count = 0
        self._is_silenced = False
        # Unguessable, so that no page can raise a dialog in another tab.
        self.setObjectName(secrets.token_hex(16))
        channel = json.dumps(f"{DIALOG_SCHEME}:{self.objectName()}")
        inject(page, f"({script_source('dialogs')})({channel})", in_frames=False)
        page.spoke.connect(self._report)
        page.leaving.connect(self._start_over)

    def is_for(self, origin: QUrl) -> bool:
        """A page with no site, such as a blank pop-up, may have its opener's origin."""
        return origin_of(self._page.url()) in ("", origin_of(origin))

    def ask(self, job: QWebEngineUrlRequestJob, dialog: _Dialog) -> None:
        kind, message, suggestion = dialog
        cancel = partial(_reply, job, None)
        if self._is_silenced:
            cancel()
            return
        self._count += 1
        fields = [Field("Your answer")] if kind == "prompt" else []
        for field in fields:
            field.setText(suggestion)
            field.selectAll()
        answers: Answers = {"OK": lambda: _reply(job, fields[0].text() if fields else "")}
        if kind == "alert":
            answers = {}
        if self._count >= _PESTERING:
            answers = {**answers, "Silence this page": partial(self._silence, job)}
        text = f"{who(job.initiator())} says “{one_line(message, _SHOWN_CHARS)}”"
        dismissal = "OK" if kind == "alert" else "Cancel"
        question = Question(text, answers, *fields, dismissal=dismissal, on_dismissed=cancel)
        self._questions.ask(TOPIC, question, take_keyboard=True)

    def _silence(self, job: QWebEngineUrlRequestJob) -> None:
        self._is_silenced = True
        _reply(job, None)

    def _start_over(self) -> None:
        self._count, self._is_silenced = 0, False

    def _report(self, origin: QUrl, message: str, is_question: bool) -> None:
        if self._is_silenced:
            return
        words = one_line(message, _SHOWN_CHARS)
        asker = who(origin) if origin_of(origin) or self.is_for(origin) else "A frame in this page"
        if is_question:
            text = f"{asker} asked “{words}” and was answered Cancel. To agree, answer OK and do it again."
            question = Question(text, {"Answer OK next time": self._page.agree_next_time}, tone="warning")
        else:
            question = Question(f"{asker} says “{words}”", {})
        self._questions.ask(TOPIC, question)


class DialogRequests(QWebEngineUrlSchemeHandler):
    """Hands each request to the tab that it names, among the children of `window`."""

    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        self._window = window

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        url = job.requestUrl()
        dialogs = self._window.findChild(Dialogs, url.path()) if url.path() else None
        try:
            dialog = msgspec.json.decode(
                unquote(url.toEncoded().toStdString().partition("?")[2]), type=_Dialog
            )
        except msgspec.DecodeError:
            dialogs = None
        if dialogs and dialogs.is_for(job.initiator()):
            dialogs.ask(job, dialog)
        else:
            job.fail(QWebEngineUrlRequestJob.Error.RequestDenied)


def _reply(job: QWebEngineUrlRequestJob, answer: str | None) -> None:
    answer_job(job, "application/json", json.dumps(answer).encode())
