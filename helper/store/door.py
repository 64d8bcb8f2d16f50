"""The way in to a database file, which is shut while the file is refused or replaced."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from helper.store.faults import Damaged, Fault, diagnose


class Door:
    def __init__(self, file: Path, on_fault: Callable[[Fault], None]) -> None:
        self.file = file
        # Why it is shut.
        self.fault: Fault | None = None
        self._on_fault = on_fault
        self._inside = 0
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
            raise
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify_all()

    def report(self, fault: Fault) -> None:
        if isinstance(fault, Damaged):
            self.fault = fault
        self._on_fault(fault)

    def wait_until_empty(self) -> None:
        with self._left:
            self._left.wait_for(lambda: not self._inside)
