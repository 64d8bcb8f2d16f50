"""The calls that wait for a change."""

import itertools
import threading
import time

from helper.api.errors import MailError
from helper.api.limits import LIMITS


class Watchers:
    def __init__(self) -> None:
        self._waiting: set[threading.Event] = set()
        # The person's own, which take none of the agents' places.
        self.followers: set[threading.Event] = set()
        self._revisions = itertools.count(time.time_ns())  # So that no two runs share a number.
        # Another after each change.
        self.revision = next(self._revisions)

    def add(self, changed: threading.Event) -> None:
        """Sets `changed` whenever any copy changes."""
        if len(self._waiting) >= (most := LIMITS.concurrent_waits):
            raise MailError(f"{most} calls are waiting for mail already. Try again when one has ended.")
        self._waiting.add(changed)

    def discard(self, changed: threading.Event) -> None:
        self._waiting.discard(changed)

    def tell_followers(self) -> None:
        self.revision = next(self._revisions)
        for changed in self.followers.copy():
            changed.set()

    def tell_all(self) -> None:
        self.tell_followers()
        for changed in self._waiting.copy():
            changed.set()
