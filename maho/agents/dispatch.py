"""Takes a call from any transport through the gates to the helper, and back through them."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from maho.agents.arguments import validate
from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS, Tool
from maho.agents.gates import Conditions, Denied, Reason, closed_gate
from maho.agents.identity import STATUS_TOOL
from maho.agents.status import status
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY, Settings
from maho.supervisor.process import HelperGone
from maho.supervisor.supervisor import Supervisor


class Dispatcher:
    def __init__(self, settings: Settings, supervisor: Supervisor) -> None:
        self._settings = settings
        self._supervisor = supervisor
        self._in_flight: dict[asyncio.Future[bytes], tuple[Tool, Caller]] = {}
        self._changed = asyncio.Event()

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            mail_enabled=self._settings[MAIL_ENABLED],
            helper=self._supervisor.state,
            tools_blocked=self._settings[TOOL_POLICY] != "allow",
            read_allowed=self._settings[READ_ALLOWED],
        )

    def tools_for(self, caller: Caller) -> list[Tool]:
        now = self.conditions
        return [tool for tool in TOOLS.values() if closed_gate(tool, caller, now) is None]

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> bytes:
        """The result as JSON. Raises Denied for a closed gate, and MailError for any other failure."""
        if name == STATUS_TOOL["name"]:
            return msgspec.json.encode(status(caller, self.conditions))
        tool = self._admit(TOOLS.get(name), caller)
        request = validate(tool.request, arguments)
        if sum(other is caller for _, other in self._in_flight.values()) >= LIMITS.calls_per_connection:
            raise MailError(f"{LIMITS.calls_per_connection} calls are running. Wait for one to end.")
        try:
            answer = self._supervisor.helper.submit(request, caller.audience)
            self._in_flight[answer] = (tool, caller)
            answer.add_done_callback(self._in_flight.pop)
            result = await answer
        except HelperGone:
            raise Denied(Reason.HELPER_UNAVAILABLE) from None
        except MailError:
            # An error says something of the mail too.
            self._admit(tool, caller)
            raise
        self._admit(tool, caller)
        return result

    def conditions_changed(self) -> None:
        now = self.conditions
        for answer, (tool, caller) in self._in_flight.items():
            if not answer.done() and (reason := closed_gate(tool, caller, now)):
                answer.set_exception(Denied(reason))
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, holds: Callable[[], bool]) -> None:
        """Waits for the conditions to become such that `holds`."""
        while not holds():
            await self._changed.wait()

    def _admit(self, tool: Tool | None, caller: Caller) -> Tool:
        if reason := closed_gate(tool, caller, self.conditions):
            raise Denied(reason)
        assert tool is not None
        return tool
