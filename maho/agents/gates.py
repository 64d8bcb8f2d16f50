"""The one function that decides what an agent may see and call."""

from dataclasses import dataclass
from enum import StrEnum

from maho.agents.callers import Caller
from maho.agents.catalogue import Tool
from maho.supervisor.states import State


class Reason(StrEnum):
    TOOL_UNKNOWN = "mail_tool_unknown"
    FEATURE_DISABLED = "mail_feature_disabled"
    HELPER_STARTING = "mail_helper_starting"
    HELPER_UNAVAILABLE = "mail_helper_unavailable"
    POLICY_DENIED = "mail_global_policy_denied"
    READ_CONSENT_REQUIRED = "mail_read_consent_required"
    APPROVAL_DENIED = "mail_typed_approval_denied"
    APPROVAL_REQUIRED = "mail_typed_approval_required"


class Denied(Exception):
    """Carries the reason and nothing of the call."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Conditions:
    """Everything that the gates look at, at one moment."""

    mail_enabled: bool
    helper: State
    tools_blocked: bool
    read_allowed: bool
    # The ids of those neither revoked nor expired.
    tokens: frozenset[str] = frozenset()

    def knows(self, caller: Caller) -> bool:
        return caller.token_id is None or caller.token_id in self.tokens


def closed_gate(tool: Tool | None, caller: Caller, now: Conditions) -> Reason | None:
    """A write has one gate more, which only the person opens: see `approvals`."""
    if tool is None or tool.scope not in caller.scopes or not now.knows(caller):
        return Reason.TOOL_UNKNOWN
    if not now.mail_enabled:
        return Reason.FEATURE_DISABLED
    if now.helper is State.STARTING:
        return Reason.HELPER_STARTING
    if now.helper is not State.READY:
        return Reason.HELPER_UNAVAILABLE
    if now.tools_blocked:
        return Reason.POLICY_DENIED
    if tool.reads_mail and not now.read_allowed:
        return Reason.READ_CONSENT_REQUIRED
    return None
