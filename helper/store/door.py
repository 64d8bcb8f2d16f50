"""The way in to a database file, which is shut while the file is refused or replaced."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from helper.store.database import is_sound
from helper.store.faults import Damaged, Fault, diagnose, is_suspicious

# A fault of Maho's own raises the same suspicion each time.
_BETWEEN_EXAMINATIONS_S: Final = 3600


class Door:
    def __init__(self, file: Path, on_fault: Callable[[Fault], None]) -> None:
        self.file = file
        # Why it is shut.
        self.fault: Fault | None = None
        self._on_fault = on_fault
        self._inside = 0
        self._examine_from = 0.0
        self._left = threading.Condition()

    @contextmanager
    def entered(self, is_to_blame: Callable[[], bool] = lambda: True) -> Iterator[None]:
        """A full disk or damage met inside comes out as a Fault. Damage shuts the door."""
        with self._left:
            if self.fault:
                raise self.fault.with_traceback(None)
            self._inside += 1
        try:
            yield
        except Exception as error:
            if is_to_blame() and (fault := diagnose(error, self.file.name)):
                self.report(fault)
                raise fault from error
            if is_suspicious(error) and time.monotonic() >= self._examine_from:
                self._examine_from = time.monotonic() + _BETWEEN_EXAMINATIONS_S
                threading.Thread(target=self._examine, daemon=True).start()
            raise
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify_all()

    def report(self, fault: Fault) -> None:
        if isinstance(fault, Damaged):
            self.fault = fault
        self._on_fault(fault)

    def report_damage(self) -> Damaged:
        self.report(damage := Damaged(self.file.name))
        return damage

    def wait_until_empty(self) -> None:
        with self._left:
            self._left.wait_for(lambda: not self._inside)

    def _examine(self) -> None:
        with suppress(sqlite3.Error), self.entered():
            if not is_sound(self.file, lambda: bool(self.fault)):
                self.report_damage()
