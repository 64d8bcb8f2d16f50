"""Keeps the overview current. It does nothing while nothing changes."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Final

from PySide6.QtCore import QObject, QTimer, Signal

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.presence import SubjectsOf
from maho.agents.presence import Snapshot
from maho.errors import MahoError
from maho.profile.settings import TOOL_POLICY
from maho.supervisor.states import State
from maho.ui.crossing import CoreLink
from maho.ui.indicator.overview import Overview, overview

# Between two looks at a stream of calls.
_PAUSE_S: Final = 0.25


class AgentWatch(QObject):
    changed = Signal()

    def __init__(self, link: CoreLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self.overview = Overview()
        # Why the last block or unblock won't outlast this run.
        self.problem: str | None = None
        self._seen = link.presence.snapshot()
        # Of the reads on show, and no others.
        self._subjects: dict[str, str] = {}
        self._is_behind = False
        self._following: asyncio.Task[None] | None = None
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._describe)
        link.presence_changed.connect(self._follow)
        link.changed.connect(self._describe)
        link.prompts_changed.connect(self._describe)
        self._describe()

    def block(self, blocked: bool = True) -> None:
        self.problem = None
        try:
            self._link.settings.set(TOOL_POLICY, "deny" if blocked else "allow")
        except MahoError as error:
            self.problem = str(error)
        self._describe()
        self.changed.emit()

    def _follow(self) -> None:
        self._is_behind = True
        if not self._following or self._following.done():
            self._following = self._link.spawn(self._catch_up())

    async def _catch_up(self) -> None:
        while self._is_behind:
            self._is_behind = False
            self._seen = self._link.presence.snapshot()
            self._describe()
            await self._look_up_subjects(self._seen)
            self._describe()
            await asyncio.sleep(_PAUSE_S)

    async def _look_up_subjects(self, seen: Snapshot) -> None:
        wanted = {read.email_id for read in seen.reading[: LIMITS.reads_shown] + seen.read} - {""}
        self._subjects = {key: subject for key, subject in self._subjects.items() if key in wanted}
        if missing := wanted - self._subjects.keys():
            with suppress(MailError):  # The kind of read still shows.
                self._subjects |= (await self._link.ask(SubjectsOf(tuple(missing)))).subjects

    def _describe(self) -> None:
        gates, now = self._link.conditions, time.time()
        if gates.helper is not State.READY:
            self._subjects = {}
        before, self.overview = (
            self.overview,
            overview(self._seen, gates, len(self._link.prompts), self._subjects, now),
        )
        if until := self.overview.good_until:
            self._expiry.start(math.ceil((until - now) * 1000))
        else:
            self._expiry.stop()
        if self.overview != before:
            self.changed.emit()
