"""The helper's states, and the only ways between them."""

from enum import Enum, StrEnum, auto
from typing import Final


class State(StrEnum):
    STOPPED = auto()
    STARTING = auto()
    READY = auto()
    DRAINING = auto()
    FAILED = auto()


class Event(Enum):
    LAUNCHED = auto()
    ANSWERED = auto()
    DISMISSED = auto()
    ENDED = auto()
    CRASHED_TOO_OFTEN = auto()
    RESET = auto()


TRANSITIONS: Final = {
    (State.STOPPED, Event.LAUNCHED): State.STARTING,
    (State.STOPPED, Event.CRASHED_TOO_OFTEN): State.FAILED,
    (State.STARTING, Event.ANSWERED): State.READY,
    (State.STARTING, Event.DISMISSED): State.DRAINING,
    (State.STARTING, Event.ENDED): State.STOPPED,
    (State.READY, Event.DISMISSED): State.DRAINING,
    (State.READY, Event.ENDED): State.STOPPED,
    (State.DRAINING, Event.ENDED): State.STOPPED,
    (State.FAILED, Event.RESET): State.STOPPED,
}
