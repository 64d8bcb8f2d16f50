"""The browser without its windows: settings, the helper and the agent server.

It runs on an asyncio thread of its own, so that a busy window never delays an agent.
"""

import asyncio
import json
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from maho.agents.activity import Activity
from maho.agents.approvals import Approvals
from maho.agents.dispatch import Dispatcher
from maho.agents.http.service import HttpService
from maho.agents.loading import load
from maho.agents.logins import Logins
from maho.agents.presence import Presence
from maho.agents.token_upkeep import upkeep
from maho.agents.tokens import Tokens
from maho.errors import MahoError
from maho.profile.listener import listening
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED, Settings
from maho.profile.sockets import is_served
from maho.supervisor.supervisor import Supervisor

log = logging.getLogger(__name__)

T = TypeVar("T")


class Core:
    """The caller holds the profile open. Listeners are added before `start`, and run on the core's thread."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.settings = Settings(profile.settings_file)
        self.tokens = Tokens(profile.tokens_file)
        self.logins = Logins(self.tokens)
        self.supervisor = Supervisor(profile, self._conditions_changed)
        self.activity = Activity(profile.activity_file)
        self.approvals = Approvals()
        self.presence = Presence(profile.first_agent_file)
        self.dispatcher = Dispatcher(
            self.settings, self.supervisor, self.approvals, self.activity, self.tokens, self.presence
        )
        self._http = HttpService(
            self.settings, self.dispatcher, self.tokens, self.logins, self._conditions_changed
        )
        # A setting, a token, the helper's state or `http_problem` changed.
        self.change_listeners: list[Callable[[], None]] = []
        # A second launch asks for a tab, with the address it was given or "".
        self.launch_listeners: list[Callable[[str], None]] = []
        self._loop = asyncio.new_event_loop()
        self._listening: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="core", daemon=True)
        self.settings.watch(partial(self.call_soon, self._settings_changed))
        self.tokens.watch(partial(self.call_soon, self._conditions_changed))

    @property
    def http_problem(self) -> str | None:
        return self._http.problem

    def start(self) -> None:
        """Returns once the sockets accept connections."""
        if is_served(self.profile.window_socket):
            raise MahoError(
                f"Another Maho runs a profile named {self.profile.name!r} from another data folder."
                " Quit it, or set MAHO_HOME."
            )
        self._thread.start()
        self._listening.result()

    def stop(self) -> None:
        """Returns once the helper has gone."""
        self.call_soon(self.supervisor.close)
        self._thread.join()
        self.activity.save()

    def call_soon(self, function: Callable[[], object]) -> None:
        self._loop.call_soon_threadsafe(function)

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except Exception as error:
            if self._listening.done():
                raise
            self._listening.set_exception(error)

    async def _serve(self) -> None:
        transport = asyncio.create_task(load("maho.agents.socket_transport"))

        async def serve_agent(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            await (await asyncio.shield(transport)).serve_agent(self.dispatcher, reader, writer)

        async with (
            upkeep(self.tokens, self.dispatcher.guard, self.profile.tokens_socket),
            self._http.running(),
            listening(self.profile.agent_socket, serve_agent),
            listening(self.profile.window_socket, self._serve_launch),
        ):
            self._listening.set_result(None)
            self._settings_changed()
            await self.supervisor.run()

    async def _serve_launch(self, reader: asyncio.StreamReader, _: asyncio.StreamWriter) -> None:
        """A socket apart from the agents', so that no agent can open a page through the bridge."""
        if line := await reader.readline():
            for listener in self.launch_listeners:
                listener(str(json.loads(line)))

    def _settings_changed(self) -> None:
        self.supervisor.want(self.settings[MAIL_ENABLED])
        self._conditions_changed()

    def _conditions_changed(self) -> None:
        self.dispatcher.guard.conditions_changed()
        for listener in self.change_listeners:
            listener()
