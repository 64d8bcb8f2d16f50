"""A write is prepared, shown, and only then committed. Between the two it is a plan, held in memory."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NoReturn

import msgspec
from msgspec import Struct

from helper.api.errors import BadRequest, MailError
from helper.api.frames import Done
from helper.api.limits import LIMITS
from helper.api.previews import ImpossiblePreview, Preview
from helper.api.writes import Commit, Discard, Prepared
from helper.operations.context import Context


@dataclass(frozen=True)
class Plan:
    preview: Preview
    # Each must still be open to the caller when it commits.
    account_ids: Collection[str]
    # Does just what the preview shows, or raises MailError having done nothing.
    carry_out: Callable[[Context, Commit], Struct]


@dataclass(frozen=True)
class Settled:
    """In place of a plan, for a write that has happened already or has nothing to do."""

    result: Struct


Planner = Callable[[Context, Any], Plan | Settled]

_waiting: dict[str, Plan] = {}


def prepare(planner: Planner, context: Context, request: Any) -> Prepared:
    try:
        plan = planner(context, request)
    except MailError as error:
        if context.audience.may_read or isinstance(error, BadRequest):
            raise
        plan = impossible(str(error))
    if isinstance(plan, Settled):
        return Prepared("", None, msgspec.Raw(msgspec.json.encode(plan.result)))
    name = secrets.token_hex(8)
    _waiting[name] = plan
    # The browser discards the plans that it has heard of. This bounds the rest.
    for abandoned in list(_waiting)[: -4 * LIMITS.prompts]:
        _waiting.pop(abandoned, None)
    return Prepared(name, plan.preview, account_ids=tuple(plan.account_ids))


def impossible(reason: str) -> Plan:
    """An error that says something of the person's mail or files, and so comes only after the prompt."""

    def refuse(_context: Context, _commit: Commit) -> NoReturn:
        raise MailError(reason)

    return Plan(ImpossiblePreview(reason), (), refuse)


def commit(context: Context, request: Commit) -> Struct:
    plan = _waiting.pop(request.plan, None)
    if plan is None:
        raise MailError("The mail helper restarted after this was prepared, so nothing was done. Try again.")
    for account_id in plan.account_ids:
        context.copy(account_id)
    try:
        return plan.carry_out(context, request)
    finally:
        # A write may have changed only the journal or the outbox, which announce nothing.
        context.mailroom.watchers.tell_followers()


def discard(_: Context, request: Discard) -> Done:
    _waiting.pop(request.plan, None)
    return Done()
