"""Flags and moves that the person makes, what came of each, and taking them back."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.writes import Changed, Triage, TriageAction, Undo
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.text import counted
from maho.ui.widgets.work import reporting

Ids = Callable[[], Awaitable[list[str]]]

_UNDO_STEPS: Final = 50
_GOOD_NEWS_MS: Final = 10_000


class Changes(Notice):
    """The bar along the foot of the page."""

    def __init__(self, link: CoreLink) -> None:
        self._undo = Button("Undo", self.undo, "link")
        super().__init__(self._undo, Button("Dismiss", self.clear, "link"), bar=True)
        self._link = link
        # Each change, which may still be under way, with the plans that it has committed.
        self._made: list[tuple[asyncio.Task[None], list[str]]] = []
        self._fading = QTimer(self, singleShot=True, interval=_GOOD_NEWS_MS)
        self._fading.timeout.connect(self.clear)

    def report(self, text: str, tone: Tone = "bad", *, undoable: bool = False) -> None:
        self._undo.setVisible(undoable)
        self.say(text, tone)
        self._fading.start() if tone in ("good", "info") else self._fading.stop()

    def attempt(self, work: Callable[[], Awaitable[object]]) -> None:
        """Runs it, and reports its MailError."""
        self._link.spawn(reporting(work, self.report))

    def make(self, ids: Ids, action: TriageAction, told: str) -> None:
        """`told` says what was done, with {} for the mails."""
        plans: list[str] = []
        earlier = [task for task, _ in self._made]
        task = self._link.spawn(self._make(ids, action, told, plans, earlier))
        self._made = [*self._made, (task, plans)][-_UNDO_STEPS:]

    def undo(self) -> None:
        if self._made:
            self.attempt(partial(self._take_back, *self._made.pop()))
        else:
            self.report("There is nothing to undo.", "info")

    async def _make(
        self, ids: Ids, action: TriageAction, told: str, plans: list[str], earlier: list[asyncio.Task[None]]
    ) -> None:
        results, problem = [], ""
        try:
            every = await ids()
            for start in range(0, len(every), LIMITS.changed_mails):
                if len(every) > LIMITS.max_page_rows:
                    self.report(f"Changing {counted(len(every), 'mail')}: {start:,} done…", "quiet")
                some = replace(action, email_ids=every[start : start + LIMITS.changed_mails])
                prepared = await self._link.ask(Triage([some], confirm=True))
                results.append(await self._link.commit(prepared, Changed))
                plans += [prepared.plan] * bool(results[-1].done or results[-1].queued)
        except MailError as error:
            problem = str(error)
        # Answers come in any order, and the bar must end on the change that Undo would take back.
        await asyncio.gather(*earlier, return_exceptions=True)
        if problem:
            self.report(problem, undoable=bool(plans))
        else:
            self._tell(results, told, undoable=bool(plans))

    async def _take_back(self, change: asyncio.Task[None], plans: list[str]) -> None:
        await change
        self._tell([await self._link.ask(Undo(plan)) for plan in plans], "Undone for {}.", undoable=False)

    def _tell(self, results: list[Changed], told: str, *, undoable: bool) -> None:
        changed = sum(result.done + result.queued for result in results)
        sentences = [told.replace("{}", counted(changed, "mail"), 1)] * bool(changed)
        if any(result.queued for result in results):
            sentences.append("The server will be told once it can be reached.")
        problems = [problem for result in results for problem in result.problems]
        if problems:
            failed = counted(sum(result.failed for result in results), "mail")
            sentences.append(f"{failed} could not be changed. {problems[0].reason}")
        self.report(
            " ".join(sentences) or "Nothing changed.", "warning" if problems else "info", undoable=undoable
        )
