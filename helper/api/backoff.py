"""How long to wait before trying again."""

import random
import time
from typing import Final

# More than any wait needs to reach its longest, and too few to overflow a float.
_MOST_DOUBLINGS: Final = 30


def doubled(first_s: float, times: int, longest_s: float) -> float:
    return min(first_s * (1 << min(times, _MOST_DOUBLINGS)), longest_s)


class Backoff:
    """Doubles with each failure, and starts over after a try that lasted as long as the longest wait."""

    def __init__(self, first_s: float, longest_s: float) -> None:
        self._first_s = first_s
        self._longest_s = longest_s
        self._failures = 0
        self._tried_at = time.monotonic()

    def after_failure(self) -> float:
        if time.monotonic() - self._tried_at > self._longest_s:
            self._failures = 0
        # Accounts that fail together shouldn't all come back together.
        wait_s = doubled(self._first_s, self._failures, self._longest_s) * random.uniform(0.5, 1)
        self._failures += 1
        self._tried_at = time.monotonic() + wait_s
        return wait_s
