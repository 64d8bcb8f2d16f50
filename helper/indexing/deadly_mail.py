"""Finds the mail on which the parser crashes or hangs, so that the next indexing process can pass it by."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from msgspec import Struct

from helper.children import inside
from helper.store.intake.cpu_limit import CpuLimit

_cpu_limit: Final = CpuLimit()


class Deaths(Struct):
    """What the helper has learnt from earlier processes, and tells the next."""

    # Only after a death does a process say which mail it is parsing.
    wary: bool = False
    deadly: set[int] = set()

    def note(self, last_line: bytes) -> None:
        """In the helper."""
        self.wary = True
        if last_line:
            self.deadly.add(int(last_line))

    @contextmanager
    def parsing(self, mail_id: int) -> Iterator[None]:
        """In the process. Raises for a mail that has ended one."""
        if mail_id in self.deadly:
            raise RuntimeError("it ends the process that parses it")
        self._say(b"%d" % mail_id)
        try:
            with _cpu_limit:
                yield
        finally:
            self._say(b"")

    def _say(self, line: bytes) -> None:
        if self.wary:
            inside.say(line)
