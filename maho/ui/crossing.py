"""The one place where the GUI's loop and the core's thread meet."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, Final, TypeVar, cast

import msgspec
from PySide6.QtCore import QObject, Signal

from helper.api.errors import MailError
from helper.api.frames import PERSON, R_co, Request
from helper.api.mail_page import AwaitChange
from helper.api.setup import AddAccount, EditAccount, SignedIn, SignIn
from helper.api.writes import Commit, Prepared
from maho.agents.activity import Entry
from maho.agents.approvals import Prompt
from maho.agents.gates import Conditions
from maho.core import Core
from maho.supervisor.process import OnProgress
from maho.supervisor.states import State
from maho.ui.display import has_display

T = TypeVar("T")

_BETWEEN_MAIL_CHANGES_S: Final = 0.2


class CoreLink(QObject):
    """Made before the core starts. Its signals and callbacks all arrive on the GUI thread."""

    # A setting, a token, or the state of the helper or of HTTP changed.
    changed = Signal()
    # An account, its mail or its sync changed, or the helper became ready. A burst comes as a few a second.
    mail_changed = Signal()
    # A second launch, with its address or "".
    launched = Signal(str)
    prompts_changed = Signal()
    # It comes once, and then not until `presence.snapshot` has been taken.
    presence_changed = Signal()
    # An agent has added the account with this id.
    sign_in_wanted = Signal(str)

    def __init__(self, core: Core, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self.profile = core.profile
        self.settings = core.settings
        self.tokens = core.tokens
        self.logins = core.logins
        self.presence = core.presence
        self.record_activity = core.activity.record
        self._core = core
        self._loop = loop
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False
        self._following: asyncio.Task[None] | None = None
        self.changed.connect(self._follow_helper)
        core.change_listeners.append(self._on_gui(self.changed.emit))
        core.launch_listeners.append(self._on_gui(self.launched.emit))
        core.approvals.listeners.append(self._on_gui(self.prompts_changed.emit))
        core.presence.listeners.append(self._on_gui(self.presence_changed.emit))
        core.approvals.can_show = has_display()
        core.dispatcher.sign_in_listeners.append(self._on_gui(self.sign_in_wanted.emit))

    @property
    def conditions(self) -> Conditions:
        return self._core.dispatcher.guard.conditions

    @property
    def is_ready(self) -> bool:
        """The helper can be asked."""
        return self.conditions.helper is State.READY

    @property
    def helper_problem(self) -> str | None:
        return self._core.supervisor.problem

    @property
    def http_problem(self) -> str | None:
        return self._core.http_problem

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return self._core.approvals.queue

    def approve(self, prompt: Prompt, typed: str, unticked: list[int]) -> None:
        self._core.call_soon(partial(self._core.approvals.approve, prompt, typed, unticked))

    def reject(self, prompt: Prompt) -> None:
        self._core.call_soon(partial(self._core.approvals.reject, prompt))

    def reject_all(self) -> None:
        self._core.call_soon(self._core.approvals.reject_all)

    async def hide_account(self, account_id: str, hidden: bool) -> None:
        await self.ask(EditAccount(account_id, hidden=hidden))
        if hidden:
            self._core.call_soon(partial(self._core.approvals.reject_about, account_id))

    def retry_helper(self) -> None:
        self._core.call_soon(self._core.supervisor.retry)

    async def ask(self, request: Request[R_co], on_progress: OnProgress | None = None) -> R_co:
        """Raises MailError. Cancelling it stops the helper's work too."""
        report = self._on_gui(on_progress) if on_progress else None

        async def ask_helper() -> R_co:
            return await self._core.supervisor.helper.ask(request, on_progress=report)

        return await self._on_core(ask_helper())

    async def write(self, request: Request[Prepared], outcome: type[T]) -> T:
        """The person's own write, which needs no approval."""
        return await self.commit(await self.ask(request), outcome)

    async def commit(self, prepared: Prepared, outcome: type[T]) -> T:
        async def carry_out() -> bytes:
            return await self._core.supervisor.helper.submit(Commit(prepared.plan), PERSON)

        answer = await self._on_core(carry_out()) if prepared.plan else prepared.settled
        return msgspec.json.decode(answer, type=outcome)

    async def sign_in(self, request: AddAccount | SignIn) -> SignedIn:
        return await self._on_core(self._core.supervisor.sign_in(request))

    async def activity(self, limit: int, *, without_reads: bool) -> list[Entry]:
        return await self._on_core(
            asyncio.to_thread(self._core.activity.latest, limit, without_reads=without_reads)
        )

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs `work` on the GUI's loop until it ends, is cancelled, or Maho quits."""
        if self._is_closed:  # Widgets still come into sight while the window is taken apart.
            work.close()
            (ended := self._loop.create_future()).cancel()
            return cast(asyncio.Task[None], ended)
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    async def close(self) -> None:
        self._is_closed = True
        self.blockSignals(True)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _follow_helper(self) -> None:
        if self.is_ready and (self._following is None or self._following.done()):
            self._following = self.spawn(self._follow_mail())

    async def _follow_mail(self) -> None:
        seen = 0
        while self.is_ready:
            with suppress(MailError):
                seen = (await self.ask(AwaitChange(seen))).number
                self.mail_changed.emit()
            await asyncio.sleep(_BETWEEN_MAIL_CHANGES_S)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            sys.excepthook(type(error), error, error.__traceback__)

    def _on_gui(self, function: Callable[..., object]) -> Callable[..., Any]:
        return partial(self._loop.call_soon_threadsafe, function)

    def _on_core(self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._core.submit(coroutine), loop=self._loop)
