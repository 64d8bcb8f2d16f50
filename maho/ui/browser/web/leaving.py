"""Leaving or closing a page that has unsaved changes.

Qt can't wait for the person's answer, so the page is kept, and their command is repeated if they agree.
"""

from collections.abc import Callable
from functools import partial
from typing import Final

from PySide6.QtCore import QObject, Signal

from maho.ui.browser.identity import who
from maho.ui.browser.page import WebPage
from maho.ui.browser.questions import Answers, Question, Questions
from maho.ui.browser.web import dialogs
from maho.ui.browser.web.gestures import Gestures
from maho.ui.browser.web.unsaved import has_unsaved_changes

_TOPIC: Final = "leaving"


class Leaving(QObject):
    # The page may be closed, because it has no objection or the person has overruled it.
    cleared = Signal()
    # It objects to being closed, and a bar says so.
    held = Signal()
    # It asked to close itself.
    gave_up = Signal()

    def __init__(self, page: WebPage, questions: Questions, gestures: Gestures) -> None:
        super().__init__(page)
        self._page = page
        self._questions = questions
        self._gestures = gestures
        self._command: Callable[[], object] | None = None
        self._is_closing = False
        page.objected.connect(self._ask)
        page.windowCloseRequested.connect(lambda: (self.cleared if self._is_closing else self.gave_up).emit())
        page.leaving.connect(self._left)
        gestures.used.connect(self._stay)

    def attempt(self, command: Callable[[], object]) -> None:
        """Carries out something that may lead away from the page."""
        self._stay()
        self._command = command
        self._end_dialog()
        self._gestures.credit()
        command()

    def may_close_now(self) -> bool:
        """The second time is final, so a page that hangs can't stay open."""
        if self._is_closing:
            return True
        self.attempt(partial(self._page.triggerAction, WebPage.WebAction.RequestClose))
        self._is_closing = True
        return False

    async def would_object(self) -> bool:
        self._end_dialog()
        # One that opens another dialog can't answer in time, though it hasn't hung.
        return await has_unsaved_changes(self._page) or self._questions.is_open(dialogs.TOPIC)

    def _end_dialog(self) -> None:
        """A page that waits on its dialog can do nothing else."""
        self._questions.dismiss(dialogs.TOPIC)

    def _stay(self) -> None:
        self._command, self._is_closing = None, False
        self._questions.dismiss(_TOPIC)

    def _left(self) -> None:
        # Or a page could shake off its bar, and stay open, by starting loads.
        if self._is_closing:
            self.cleared.emit()
        self._stay()

    def _ask(self) -> None:
        if self._questions.is_open(_TOPIC):
            return
        text = f"{who(self._page.url())} has changes that may not be saved."
        if self._is_closing:
            self.held.emit()
            answers: Answers = {"Close tab": self.cleared.emit}
        elif self._command:
            answers = {"Leave page": partial(self._leave, self._command)}
        else:
            # Qt doesn't say where a link or a script was going.
            text += " To leave, allow it and do the same again."
            answers = {"Allow leaving": self._page.overrule_next_objection}
        question = Question(text, answers, tone="warning", dismissal="Stay", on_dismissed=self._stay)
        self._questions.ask(_TOPIC, question, take_keyboard=bool(self._command))

    def _leave(self, command: Callable[[], object]) -> None:
        self._page.overrule_next_objection()
        self.attempt(command)
