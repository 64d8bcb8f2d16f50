"""What must hold, now or soon, for a figure to count."""

import time
from collections.abc import Callable

_PATIENCE_S = 300


class Failed(Exception):
    """An error, or an answer that isn't right."""


def expect(holds: object, problem: object) -> None:
    if not holds:
        raise Failed(problem)


def until(holds: Callable[[], object], every_s: float = 0.01) -> float:
    """The moment at which it was first seen to hold."""
    deadline = time.perf_counter() + _PATIENCE_S
    while not holds():
        expect(time.perf_counter() < deadline, f"nothing came in {_PATIENCE_S} s")
        time.sleep(every_s)
    return time.perf_counter()
