"""Ends a process whose parser hangs. Nothing less can stop native code."""

import signal
import threading

from helper.api.limits import LIMITS


class CpuLimit:
    """A process has one timer, which runs while any of its threads is inside."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                signal.setitimer(signal.ITIMER_PROF, LIMITS.parsing_cpu_s)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                signal.setitimer(signal.ITIMER_PROF, 0)
