"""One write, from prepare through the person's approval to commit."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Final

import msgspec

from helper.api.errors import MailError
from helper.api.frames import Audience, Request
from helper.api.previews import AccountPreview, ChangesPreview, MessagePreview
from helper.api.writes import Commit, Discard, FlagMail, MoveMail, Prepared, Send, Triage
from maho.agents.activity import Activity, Entry, Outcome
from maho.agents.approvals import Approvals, Prompt
from maho.agents.callers import Caller
from maho.agents.catalogue import Tool
from maho.agents.gates import Denied, Reason
from maho.agents.guard import Guard
from maho.supervisor.process import HelperGone, HelperProcess

AskHelper = Callable[[Request[Any], Audience, Callable[[], object]], Awaitable[bytes]]

_COUNTS: Final = ("done", "queued", "failed", "skipped")
# All that a caller who may not read mail is told.
_IDS_AND_STATUS: Final = frozenset(
    [
        "draft_id",
        "folder_id",
        "account_id",
        "outcome",
        "state",
        "note",
        "problems",
        "problems_truncated",
        *_COUNTS,
    ]
)
_UNKNOWN: Final = msgspec.json.encode(
    {
        "outcome": "unknown",
        "note": "The mail helper stopped while it was doing this, so it may or may not be done. Look before"
        " you ask again; for a send, call again with the same draft_id to learn more.",
    }
)


class Write:
    def __init__(
        self, tool: Tool, caller: Caller, request: Request[Any], guard: Guard, helper: HelperProcess
    ) -> None:
        self._tool = tool
        self._caller = caller
        self._request = request
        self._guard = guard
        # A plan lives in one run of the helper.
        self._helper = helper

    async def prepare(self, ask_helper: AskHelper, deadline: float) -> Prepared:
        self._check()
        audience = self._audience()
        try:
            async with asyncio.timeout(deadline - time.monotonic()):
                answer = await ask_helper(self._request, audience, self._check)
        except TimeoutError:
            raise Denied(Reason.APPROVAL_REQUIRED) from None
        except MailError:
            if audience.may_read and (reason := self._guard.reading_denied(self._caller)):
                raise Denied(reason) from None
            raise
        return msgspec.json.decode(answer, type=Prepared)

    async def approval(self, approvals: Approvals, prepared: Prepared, deadline: float) -> tuple[int, ...]:
        assert prepared.preview
        prompt = Prompt(self._tool.word, self._caller.label, prepared.preview, deadline, prepared.account_ids)
        self._guard.watch(prompt.answer, self._check)
        try:
            unticked = await approvals.ask(prompt)
            self._check()
        except BaseException:
            prompt.answer.cancel()
            with suppress(HelperGone):
                self._helper.submit(Discard(prepared.plan), self._audience()).add_done_callback(_ignore)
            raise
        return unticked

    async def commit(
        self,
        prepared: Prepared,
        unticked: tuple[int, ...],
        entry: Entry,
        activity: Activity,
        sign_in_listeners: Sequence[Callable[[str], None]],
    ) -> bytes:
        """From here on, neither a closed gate nor a caller who gives up stops the write."""
        try:
            answer = self._helper.submit(Commit(prepared.plan, unticked), self._audience())
        except HelperGone:
            raise Denied(Reason.HELPER_UNAVAILABLE) from None
        entry.outcome, entry.detail = Outcome.APPROVED, "unknown"
        entry.undo = prepared.plan if isinstance(prepared.preview, ChangesPreview) else ""
        entry.ids = (
            self._request.draft_id
            if isinstance(self._request, Send) and isinstance(prepared.preview, MessagePreview)
            else ""
        )
        activity.record(entry)

        def conclude(_: object) -> None:
            if not answer.exception():
                result = msgspec.json.decode(answer.result())
                entry.detail = in_brief(result)
                activity.record(entry, answer.result())
                if isinstance(prepared.preview, AccountPreview) and prepared.preview.action == "add":
                    for listener in sign_in_listeners:
                        listener(result["account_id"])
            elif not isinstance(answer.exception(), HelperGone):
                entry.detail, entry.undo = "failed", ""
                activity.record(entry)

        answer.add_done_callback(conclude)
        try:
            return self.fit_for_caller(await asyncio.shield(answer))
        except HelperGone:
            return _UNKNOWN

    def fit_for_caller(self, result: bytes) -> bytes:
        if not self._guard.reading_denied(self._caller):
            return result
        fields = msgspec.json.decode(result)
        return msgspec.json.encode({name: value for name, value in fields.items() if name in _IDS_AND_STATUS})

    def _audience(self) -> Audience:
        return self._caller.audience(may_read=not self._guard.reading_denied(self._caller))

    def _check(self) -> None:
        self._guard.admit(self._tool, self._caller)
        if _chooses_by_query(self._request) and (reason := self._guard.reading_denied(self._caller)):
            if reason is Reason.TOOL_UNKNOWN:
                raise MailError("Choosing mail by query needs the mail:read scope. Give email_ids.")
            raise Denied(reason)


def _chooses_by_query(request: Request[Any]) -> bool:
    if isinstance(request, Triage):
        return any(action.query for action in request.actions)
    return isinstance(request, FlagMail | MoveMail) and bool(request.query)


def in_brief(result: dict[str, Any]) -> str:
    if "done" in result:
        return ", ".join(f"{result[name]} {name}" for name in _COUNTS if result[name]) or "nothing to do"
    return str(result.get("outcome") or ("failed" if result.get("state") == "error" else "done"))


def _ignore(answer: asyncio.Future[bytes]) -> None:
    answer.exception()
