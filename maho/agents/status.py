"""`maho_status`: which gate is closed, and what the person can click. It holds no mail data."""

from typing import Any, Final

from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS
from maho.agents.gates import Conditions, Reason, closed_gate
from maho.agents.identity import STALE_LIST_ADVICE
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY

_NEXT_STEPS: Final = {
    Reason.TOOL_UNKNOWN: "This connection's scopes include no mail tools. Ask the person for more.",
    Reason.FEATURE_DISABLED: f"Ask the person to turn on {MAIL_ENABLED.place} in Maho.",
    Reason.HELPER_STARTING: "Mail is starting. Try again in a moment.",
    Reason.HELPER_UNAVAILABLE: (
        f"Mail's helper has stopped. If it stays so, ask the person to click Retry in {MAIL_ENABLED.place}."
    ),
    Reason.POLICY_DENIED: f"Ask the person to turn off {TOOL_POLICY.place} in Maho.",
    Reason.READ_CONSENT_REQUIRED: f"Ask the person to turn on {READ_ALLOWED.place} in Maho.",
}


def status(caller: Caller, now: Conditions) -> dict[str, Any]:
    gates = {name: closed_gate(tool, caller, now) for name, tool in TOOLS.items()}
    in_scope = [gate for gate in gates.values() if gate is not Reason.TOOL_UNKNOWN]
    closed = next(filter(None, in_scope), None) if in_scope else Reason.TOOL_UNKNOWN
    return {
        "browser": "running",
        "closed_gate": closed,
        "next_step": f"{_NEXT_STEPS[closed]} {STALE_LIST_ADVICE}" if closed else "None: every gate is open.",
        "tools": [name for name, gate in gates.items() if gate is None],
    }
