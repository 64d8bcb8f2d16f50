"""Keeps a helper running while one is wanted."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from helper.api.backoff import doubled
from helper.api.errors import MailError
from helper.api.frames import Request
from helper.api.limits import LIMITS
from helper.api.setup import AddAccount, Health, Secret, SignedIn, SignIn, StartSync
from maho.profile.paths import Profile
from maho.supervisor.process import HelperGone, HelperProcess
from maho.supervisor.states import TRANSITIONS, Event, State

log = logging.getLogger(__name__)

_HEARTBEAT_S: Final = 5
_FIRST_BACKOFF_S: Final = 0.25


class Supervisor:
    def __init__(self, profile: Profile, on_change: Callable[[], None]) -> None:
        self.state = State.STOPPED
        # Why the last run ended by itself.
        self.problem: str | None = None
        self._profile = profile
        self._on_change = on_change
        self._wanted = False
        self._closed = False
        self._orders_changed = asyncio.Event()
        self._crashes: list[float] = []
        self._process: HelperProcess | None = None
        # Held here, not in the helper, so that its death doesn't ask the person for them again.
        self._memory_only_passwords: dict[str, Secret] = {}

    @property
    def helper(self) -> HelperProcess:
        if self._process is None or self.state is not State.READY:
            raise HelperGone
        return self._process

    def want(self, wanted: bool) -> None:
        if wanted != self._wanted:
            self._wanted = wanted and not self._closed
            self.retry()

    def retry(self) -> None:
        self._crashes.clear()
        self.problem = None
        self._orders_changed.set()
        if self.state is State.FAILED:
            self._move(Event.RESET)

    def close(self) -> None:
        """Makes `run` return, once the helper has gone."""
        self._closed = True
        self._wanted = False
        self._orders_changed.set()

    async def sign_in(self, request: AddAccount | SignIn) -> SignedIn:
        result = await self.helper.ask(request)
        if request.password and result.memory_only:
            self._memory_only_passwords[result.account_id] = request.password
        elif request.password:
            self._memory_only_passwords.pop(result.account_id, None)
        return result

    async def run(self) -> None:
        while not self._closed:
            if self._wanted and self.state is State.STOPPED:
                await self._run_helper()
                await self._back_off()
            else:
                await self._next_order()

    async def _run_helper(self) -> None:
        self._move(Event.LAUNCHED)
        try:
            process = self._process = await HelperProcess.spawn(self._profile)
        except OSError as error:
            self.problem = f"It could not be started: {error.strerror}."
            self._move(Event.ENDED)
            return
        monitor = asyncio.create_task(self._monitor(process))
        monitor.add_done_callback(lambda _: self._orders_changed.set())
        while self._wanted and not monitor.done():
            await self._next_order()
        if monitor.done():
            self.problem = monitor.result()
            process.kill()
            self._move(Event.ENDED)
            log.warning("The helper ended with status %s", await process.close())
        else:
            monitor.cancel()
            self._move(Event.DISMISSED)
            await process.close()
            self._move(Event.ENDED)

    async def _monitor(self, process: HelperProcess) -> str:
        """Returns what went wrong."""

        async def expect_answer(request: Request[Any]) -> None:
            # On Python 3.11, `wait_for` swallows a cancellation that comes with the answer.
            async with asyncio.timeout(LIMITS.helper_silence_s):
                await process.ask(request)

        try:
            await expect_answer(StartSync(self._memory_only_passwords))
            self.problem = None
            self._move(Event.ANSWERED)
            while True:
                await asyncio.wait([process.ended], timeout=_HEARTBEAT_S)
                await expect_answer(Health())
        except TimeoutError:
            return "It stopped answering."
        except HelperGone:
            return "It ended unexpectedly."
        except MailError as error:
            return str(error)

    async def _back_off(self) -> None:
        if not (self.problem and self._wanted):
            return
        now = time.monotonic()
        self._crashes = [at for at in self._crashes if now - at < LIMITS.helper_crash_window_s] + [now]
        if len(self._crashes) >= LIMITS.helper_crashes:
            self._move(Event.CRASHED_TOO_OFTEN)
            return
        wait_s = doubled(_FIRST_BACKOFF_S, len(self._crashes) - 1, LIMITS.helper_crash_window_s)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_s):
                await self._next_order()

    async def _next_order(self) -> None:
        await self._orders_changed.wait()
        self._orders_changed.clear()

    def _move(self, event: Event) -> None:
        self.state = TRANSITIONS[self.state, event]
        log.info("The helper is %s", self.state)
        self._on_change()
