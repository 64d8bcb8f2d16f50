"""Notices sleep and a change of network. Either leaves connections dead without a word."""

import socket
import time
from collections.abc import Callable
from typing import Final, NoReturn

_LOOK_EVERY_S: Final = 2
_SLEPT_S: Final = 15


class Disruptions:
    def __init__(self, on_disruption: Callable[[], None]) -> None:
        self._on_disruption = on_disruption
        self._route: tuple[str, str | None] | None = None
        self._last_look = time.time()

    def follow(self, peer: str) -> None:
        """The address at which the server has just been reached."""
        self._route = (peer, _source_towards(peer))

    def run(self) -> NoReturn:
        while True:
            time.sleep(_LOOK_EVERY_S)
            self.look(time.time())

    def look(self, now: float) -> None:
        """By the wall clock, as the monotonic one stops in sleep."""
        slept, self._last_look = now - self._last_look > _SLEPT_S, now
        if before := self._route:
            self.follow(before[0])
        if slept or self._route != before:
            self._on_disruption()


def _source_towards(peer: str) -> str | None:
    """Which of its addresses the system would use. Connecting a datagram socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in peer else socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((peer, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None
