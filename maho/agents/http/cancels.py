"""Routes `notifications/cancelled`, which comes on a request of its own, to the call that it names."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

import anyio

from helper.api.limits import LIMITS

# A short cancel can overtake its long call, as the two travel on different connections.
_OVERTAKE_S: Final = 2


class CallKey(NamedTuple):
    """Clients choose their own ids, so an id alone would let one token cancel another's calls."""

    caller: str
    request_id: str


class Cancels:
    def __init__(self) -> None:
        self._running: dict[anyio.CancelScope, CallKey] = {}
        # When each came, oldest first. Keys are hashed, as an id can be any size.
        self._unmatched: dict[int, float] = {}

    @contextmanager
    def tracking(self, key: CallKey, scope: anyio.CancelScope) -> Iterator[None]:
        self._running[scope] = key
        try:
            yield
        finally:
            del self._running[scope]

    def cancel(self, key: CallKey) -> None:
        scopes = [scope for scope, running in self._running.items() if running == key]
        for scope in scopes:
            scope.cancel()
        if not scopes:
            self._unmatched[hash(key)] = time.monotonic()
            if len(self._unmatched) > LIMITS.early_cancels:
                del self._unmatched[next(iter(self._unmatched))]

    def came_early(self, key: CallKey) -> bool:
        came = self._unmatched.pop(hash(key), None)
        return came is not None and time.monotonic() - came < _OVERTAKE_S
