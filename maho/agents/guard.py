"""Applies the gates to the present, and to whatever is waiting when the present changes."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from maho.agents.callers import Caller
from maho.agents.catalogue import RESOURCES, TOOLS, Tool
from maho.agents.gates import Conditions, Denied, Reason, closed_gate
from maho.agents.tokens import Tokens
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY, Settings
from maho.supervisor.supervisor import Supervisor

F = TypeVar("F", bound=asyncio.Future[Any])


class Guard:
    def __init__(self, settings: Settings, supervisor: Supervisor, tokens: Tokens) -> None:
        self._settings = settings
        self._supervisor = supervisor
        self._tokens = tokens
        self._watched: dict[asyncio.Future[Any], Callable[[], object]] = {}
        self._changed = asyncio.Event()

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            mail_enabled=self._settings[MAIL_ENABLED],
            helper=self._supervisor.state,
            tools_blocked=self._settings[TOOL_POLICY] != "allow",
            read_allowed=self._settings[READ_ALLOWED],
            tokens=self._tokens.live_ids(),
        )

    def tools_for(self, caller: Caller) -> list[Tool]:
        return self._open_to(caller, TOOLS.values())

    def resources_for(self, caller: Caller) -> list[Tool]:
        return self._open_to(caller, RESOURCES.values())

    def admit(self, tool: Tool | None, caller: Caller) -> Tool:
        if reason := closed_gate(tool, caller, self.conditions):
            raise Denied(reason)
        assert tool is not None
        return tool

    def reading_denied(self, caller: Caller) -> Reason | None:
        return closed_gate(TOOLS["mail_search_emails"], caller, self.conditions)

    def watch(self, waiting: F, check: Callable[[], object]) -> F:
        """Ends `waiting` the moment that `check` raises Denied."""
        self._watched[waiting] = check
        waiting.add_done_callback(self._watched.pop)
        return waiting

    def conditions_changed(self) -> None:
        for waiting, check in self._watched.items():
            try:
                check()
            except Denied as denied:
                if not waiting.done():
                    waiting.set_exception(denied)
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, holds: Callable[[], bool]) -> None:
        """Waits for the conditions to become such that `holds`."""
        while not holds():
            await self._changed.wait()

    def _open_to(self, caller: Caller, tools: Iterable[Tool]) -> list[Tool]:
        now = self.conditions
        return [tool for tool in tools if closed_gate(tool, caller, now) is None]
