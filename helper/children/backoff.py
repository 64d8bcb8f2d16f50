"""How long to wait before trying again."""

import random
import time


class Backoff:
    """Doubles with each failure, and starts over after a try that lasted as long as the longest wait."""

    def __init__(self, first_s: float, longest_s: float) -> None:
        self._first_s = self._next_s = first_s
        self._longest_s = longest_s
        self._tried_at = time.monotonic()

    def after_failure(self) -> float:
        if time.monotonic() - self._tried_at > self._longest_s:
            self._next_s = self._first_s
        # Accounts that fail together shouldn't all come back together.
        wait_s = self._next_s * random.uniform(0.5, 1)
        self._next_s = min(self._next_s * 2, self._longest_s)
        self._tried_at = time.monotonic() + wait_s
        return wait_s
