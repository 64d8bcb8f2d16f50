"""Who is connected and what they are reading, for the person to see. None of it is stored or logged."""

import re
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from helper.api.frames import Request
from helper.api.limits import LIMITS
from helper.api.reads import ExtractOtp, ListThread
from maho.agents.callers import Caller
from maho.agents.identity import DEMO_CLIENT, SHELL_CLIENT

# Inside a JSON string a quote is escaped, so mail can't imitate this.
_FIRST_MAIL: Final = re.compile(rb'"(?:email_)?id":"(\w+)"')
_ID_CHARS: Final = 20


@dataclass(eq=False, slots=True)
class Read:
    # Untrusted.
    caller: str
    # The tool's title.
    kind: str
    # Empty unless it is about one mail.
    email_id: str
    # Seconds since 1970, once it has been answered.
    ended: float = 0


@dataclass(frozen=True)
class Snapshot:
    # Each with the time when it was last heard from.
    callers: list[tuple[Caller, float]]
    # Both newest first.
    reading: list[Read]
    read: list[Read]


class Presence:
    """Changed on the core's thread, and looked at from any."""

    def __init__(self, first_agent_file: Path) -> None:
        # Told of one change, and of no other until the next `snapshot`, however many calls come.
        self.listeners: list[Callable[[], None]] = []
        self.has_met_agent = first_agent_file.exists()
        self._first_agent_file = first_agent_file
        self._is_announced = False
        self._sockets: Counter[str] = Counter()
        self._callers: dict[str, tuple[Caller, float]] = {}
        self._reading: dict[Read, None] = {}
        self._read: deque[Read] = deque(maxlen=LIMITS.reads_shown)

    def snapshot(self) -> Snapshot:
        self._is_announced = False
        # Each `copy` is one step for the interpreter, so the core's thread can't come between.
        return Snapshot(
            list(self._callers.copy().values()), list(self._reading.copy())[::-1], list(self._read.copy())
        )

    @contextmanager
    def connection(self, caller: Caller) -> Iterator[None]:
        """A socket's life. It shows once it has been heard from, which a probe never is."""
        self._sockets[caller.identity] += 1
        try:
            yield
        finally:
            self._sockets -= Counter([caller.identity])
            if caller.identity not in self._sockets:
                self._callers.pop(caller.identity, None)
                self._announce()

    def heard_from(self, caller: Caller) -> None:
        if not (caller.token_id or caller.identity in self._sockets):
            return
        self._callers[caller.identity] = (caller, time.time())
        if not self.has_met_agent and caller.label not in (SHELL_CLIENT, DEMO_CLIENT):
            self.has_met_agent = True
            self._is_announced = False  # No snapshot tells of this.
            with suppress(OSError):  # The start page then asks for an agent once more.
                self._first_agent_file.touch()
        self._announce()

    def begin(self, caller: Caller, kind: str, request: Request[Any]) -> Read:
        read = Read(caller.label, kind, getattr(request, "email_id", "").strip()[:_ID_CHARS])
        self._reading[read] = None
        self._announce()
        return read

    def end(self, read: Read, request: Request[Any], result: bytes) -> None:
        """With no result it was denied, failed or given up: nothing was read, and nothing is kept."""
        if result:
            if isinstance(request, ListThread | ExtractOtp) and (found := _FIRST_MAIL.search(result)):
                read.email_id = found[1].decode()
            read.ended = time.time()
            self._read.appendleft(read)
        del self._reading[read]
        self._announce()

    def _announce(self) -> None:
        if not self._is_announced:
            self._is_announced = True
            for listener in self.listeners:
                listener()
