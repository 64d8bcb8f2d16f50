"""Takes a call from any transport through the gates to the helper, and back through them."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from helper.api.errors import MailError
from helper.api.frames import Audience, Request
from helper.api.limits import LIMITS
from maho.agents.activity import Activity, Entry, Outcome
from maho.agents.approvals import Approvals
from maho.agents.arguments import validate
from maho.agents.callers import Caller
from maho.agents.catalogue import RESOURCES, TOOLS, Tool
from maho.agents.gates import Denied, Reason
from maho.agents.guard import Guard
from maho.agents.identity import STATUS_TOOL
from maho.agents.presence import Presence
from maho.agents.status import status
from maho.agents.tokens import Tokens
from maho.agents.writing import Write
from maho.profile.settings import APPROVAL_TIMEOUT_S, Settings
from maho.supervisor.process import HelperGone
from maho.supervisor.supervisor import Supervisor


class Dispatcher:
    def __init__(
        self,
        settings: Settings,
        supervisor: Supervisor,
        approvals: Approvals,
        activity: Activity,
        tokens: Tokens,
        presence: Presence,
    ) -> None:
        self.guard = Guard(settings, supervisor, tokens)
        self.presence = presence
        # An agent has added this account, and the person is to sign in to it.
        self.sign_in_listeners: list[Callable[[str], None]] = []
        self._settings = settings
        self._supervisor = supervisor
        self._approvals = approvals
        self._activity = activity
        self._running: Counter[tuple[str, bool]] = Counter()

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> bytes:
        """The result as JSON. Raises Denied for a closed gate, and MailError for any other failure."""
        self.presence.heard_from(caller)
        if name == STATUS_TOOL["name"]:
            return msgspec.json.encode(status(caller, self.guard.conditions))
        return await self._serve(TOOLS.get(name), caller, arguments)

    async def read(self, caller: Caller, uri: str) -> bytes:
        """A resource, with the same gates and errors as a call."""
        self.presence.heard_from(caller)
        return await self._serve(RESOURCES.get(uri), caller, {})

    async def _serve(self, tool: Tool | None, caller: Caller, arguments: Mapping[str, Any]) -> bytes:
        entry = self._activity.begin(caller.label, tool.name if tool else "")
        result = b""
        try:
            tool = self.guard.admit(tool, caller)
            result = await self._run(tool, caller, validate(tool.request, arguments), entry)
        except Denied as denied:
            entry.outcome, entry.detail = Outcome.DENIED, denied.reason
            raise
        except Exception:
            if entry.outcome is not Outcome.APPROVED:
                entry.outcome = Outcome.FAILED
            raise
        finally:
            self._activity.record(entry, result)
        return result

    async def _run(self, tool: Tool, caller: Caller, request: Request[Any], entry: Entry) -> bytes:
        lane = (caller.identity, bool(tool.word))
        self._check_room(lane)
        self._running[lane] += 1
        try:
            if tool.word:
                return await self._write(tool, caller, request, entry)
            result = await self._read(tool, caller, request)
            entry.outcome = Outcome.ALLOWED
            return result
        finally:
            self._running -= Counter([lane])

    async def _read(self, tool: Tool, caller: Caller, request: Request[Any]) -> bytes:
        read, result = self.presence.begin(caller, tool.title, request), b""
        try:
            result = await self._ask_helper(
                request, caller.audience(may_read=True), lambda: self.guard.admit(tool, caller)
            )
        finally:
            self.presence.end(read, request, result)
        return result

    async def _write(self, tool: Tool, caller: Caller, request: Request[Any], entry: Entry) -> bytes:
        deadline = time.monotonic() + self._settings[APPROVAL_TIMEOUT_S]
        write = Write(tool, caller, request, self.guard, self._supervisor.helper)
        prepared = await write.prepare(self._ask_helper, deadline)
        if prepared.preview is None:
            entry.outcome, entry.detail = Outcome.ALLOWED, "nothing to do"
            return write.fit_for_caller(bytes(prepared.settled))
        unticked = await write.approval(self._approvals, prepared, deadline)
        return await write.commit(prepared, unticked, entry, self._activity, self.sign_in_listeners)

    async def _ask_helper(
        self, request: Request[Any], audience: Audience, check: Callable[[], object]
    ) -> bytes:
        """`check` raises Denied. It is made whenever a gate changes, and again when the answer is back."""
        try:
            result = await self.guard.watch(self._supervisor.helper.submit(request, audience), check)
        except HelperGone:
            raise Denied(Reason.HELPER_UNAVAILABLE) from None
        except MailError:
            check()  # An error says something of the mail too.
            raise
        check()
        return result

    def _check_room(self, lane: tuple[str, bool]) -> None:
        _, is_write = lane
        if not is_write:
            if self._running[lane] >= LIMITS.calls_per_connection:
                raise MailError(f"{LIMITS.calls_per_connection} calls are running. Wait for one to end.")
            return
        # Not the queue's length: writes that come together are all prepared before any has a prompt.
        writes = sum(count for (_, writing), count in self._running.items() if writing)
        # The contract's answer where no prompt can be shown.
        if self._running[lane] >= LIMITS.prompts_per_caller or writes >= LIMITS.prompts:
            raise Denied(Reason.APPROVAL_REQUIRED)
