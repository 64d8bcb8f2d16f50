"""What agents are doing, put into the words that the toolbar and the tray share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from time import localtime, strftime
from typing import Final, NamedTuple

from helper.api.limits import LIMITS
from maho.agents.gates import Conditions
from maho.agents.presence import Read, Snapshot
from maho.ui.widgets.notices import Tone
from maho.ui.widgets.reveal import excerpt
from maho.ui.widgets.text import counted, one_line

# Most reads take a millisecond, which nobody would see.
_LINGER_S: Final = 3
_NAMES_SHOWN: Final = 6


class Line(NamedTuple):
    """Both are untrusted text."""

    what: str
    detail: str = ""


@dataclass(frozen=True)
class Overview:
    headline: str = "No agents"
    tone: Tone = "quiet"
    picture: str = "agents"
    # What agents may do, as a sentence.
    access: str = ""
    # Titles, each with at least one line.
    sections: tuple[tuple[str, tuple[Line, ...]], ...] = ()
    has_agents: bool = False
    is_blocked: bool = False
    waiting: int = 0
    # When the clock alone changes it, in seconds since 1970.
    good_until: float | None = None


def overview(
    seen: Snapshot, gates: Conditions, waiting: int, subjects: Mapping[str, str], now: float
) -> Overview:
    # HTTP has no connection to see, so a token counts for a while after its use.
    present = [
        (caller, at)
        for caller, at in seen.callers
        if not caller.token_id or (gates.knows(caller) and now < at + LIMITS.token_shown_s)
    ]
    names = Counter((_name(caller.label), bool(caller.token_id)) for caller, _ in present)
    lingering = [read for read in seen.read[:1] if now < read.ended + _LINGER_S]
    ends = [at + LIMITS.token_shown_s for caller, at in present if caller.token_id]
    sections = {
        "Connected": _capped([_agent(*key, count) for key, count in names.items()], _NAMES_SHOWN),
        "Reading now": _capped([_read(read, subjects) for read in seen.reading], LIMITS.reads_shown),
        "Just before": tuple(_read(read, subjects) for read in seen.read),
    }
    return Overview(
        *_state(gates, seen.reading + lingering, [name for name, _ in names]),
        access=_access(gates),
        sections=tuple((title, lines) for title, lines in sections.items() if lines),
        has_agents=bool(present),
        is_blocked=gates.tools_blocked,
        waiting=waiting,
        good_until=min(ends + [read.ended + _LINGER_S for read in lingering], default=None),
    )


def approvals_waiting(number: int) -> str:
    return f"{counted(number, 'approval')} waiting"


def _state(gates: Conditions, reads: list[Read], names: list[str]) -> tuple[str, Tone, str]:
    if gates.tools_blocked:
        return "Agents blocked", "bad", "block"
    if reads:
        return f"{reads[0].kind} · {_name(reads[0].caller)}", "info", "eye"
    if names:
        return names[0] if len(names) == 1 else counted(len(names), "agent"), "good", "agents"
    return Overview.headline, Overview.tone, Overview.picture


def _access(gates: Conditions) -> str:
    if gates.tools_blocked:
        return "Agents are blocked. They get no mail tools until you unblock them."
    if not gates.mail_enabled:
        return "Mail is off, so agents get no mail tools."
    return (
        f"Agents {'can' if gates.read_allowed else 'can’t'} read your mail. Each change needs your approval."
    )


def _name(label: str) -> str:
    return excerpt(label, 40).strip() or "An unnamed program"


def _agent(name: str, has_token: bool, count: int) -> Line:
    how = "By token, over HTTP" if has_token else "On this computer"
    return Line(name, how if count == 1 else f"{how}, {count} times")


def _read(read: Read, subjects: Mapping[str, str]) -> Line:
    subject = subjects.get(read.email_id)
    when = strftime("%H:%M:%S · ", localtime(read.ended)) if read.ended else ""
    return Line(
        f"{read.kind}: “{one_line(subject, 60)}”" if subject else read.kind, when + _name(read.caller)
    )


def _capped(lines: list[Line], most: int) -> tuple[Line, ...]:
    return (*lines[:most], Line(f"and {len(lines) - most} more")) if len(lines) > most else tuple(lines)
