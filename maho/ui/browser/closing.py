"""Closing the window or quitting, while a page may have unsaved changes."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final

from maho.ui.browser.questions import Question, Questions
from maho.ui.browser.tab import Tab
from maho.ui.crossing import CoreLink
from maho.ui.widgets.text import counted, one_line
from maho.ui.widgets.work import Latest

if TYPE_CHECKING:
    from maho.ui.browser.window import Window

_TOPIC: Final = "closing"


class Closing(Questions):
    """Its bar is the window's, so no page can shake it off."""

    def __init__(self, link: CoreLink, window: "Window") -> None:
        super().__init__(window.tabs.stack)
        self._window = window
        self._asking = Latest(link)

    def may_go_now(self, label: str, go: Callable[[], object]) -> bool:
        """If not, it calls `go` once no page objects, or the person has pressed the button with `label`."""
        self._asking.stop()
        self.dismiss(_TOPIC)
        if doubtful := [tab for tab in self._window.tabs.all if tab.may_have_changes]:
            self._asking.run(partial(self._ask, doubtful, label, go))
        return not doubtful

    async def _ask(self, doubtful: list[Tab], label: str, go: Callable[[], object]) -> None:
        tabs = self._window.tabs
        answers = await asyncio.gather(*(tab.has_changes() for tab in doubtful))
        unsaved = [tab for tab, answer in zip(doubtful, answers, strict=True) if answer and tab in tabs.all]
        if not unsaved:
            go()
            return
        tabs.select(unsaved[0])
        self._window.present()
        others = f" and {counted(len(unsaved) - 1, 'other page')} have" if unsaved[1:] else " has"
        text = f"“{one_line(unsaved[0].state.title, 60)}”{others} changes that may not be saved."
        self.ask(_TOPIC, question := Question(text, {label: go}, tone="warning", dismissal="Stay"))
        question.setFocus()
