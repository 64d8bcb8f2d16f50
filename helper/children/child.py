"""The helper's side of a process that works on an account's copy. `inside` is the other side."""

import logging
import os
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Final

import msgspec

from helper.api.backoff import Backoff
from helper.api.processes import module_command
from helper.children.inside import DAMAGED, NO_ROOM
from helper.store.copy import Copy
from helper.store.faults import Fault, NoRoom

log = logging.getLogger(__name__)

_FIRST_BACKOFF_S: Final = 1
# Or glibc keeps a heap for each thread, each as large as the most mail that it has held.
_ONE_HEAP: Final = {"MALLOC_ARENA_MAX": "1"}


class Child:
    """Runs one process at a time, each in a group of its own, from a thread of its own."""

    def __init__(self, module: str, copy: Copy, log_file: Path, longest_backoff_s: float) -> None:
        self.stopped = threading.Event()
        self.pid: int | None = None
        self._module = module
        self._command = module_command(module, copy.directory.parent, log_file)
        self._copy = copy
        self._backoff = Backoff(_FIRST_BACKOFF_S, longest_backoff_s)
        self._lock = threading.Lock()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._thread: threading.Thread | None = None

    def repeat(self, turn: Callable[[], bool]) -> None:
        """Takes turns until stopped, and backs off after each that fails or returns False."""
        self._thread = threading.Thread(target=self._take_turns, args=[turn], daemon=True)
        self._thread.start()

    def run(self, assignment: msgspec.Struct, on_line: Callable[[bytes], None]) -> bool:
        """Returns when the process has ended, with whether it ended well."""
        pipe = subprocess.PIPE
        with self._lock:
            if self.stopped.is_set():
                return True
            process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, process_group=0, env=os.environ | _ONE_HEAP
            )
            self.pid = process.pid
        assert process.stdin
        assert process.stdout
        feeder = threading.Thread(target=_feed, args=[process.stdin, assignment, self._lines], daemon=True)
        feeder.start()
        try:
            for line in process.stdout:
                self._hear(line.strip(), on_line)
            status = process.wait()
        finally:
            with self._lock:
                self._kill()
                self.pid = None
                self._lines.put(b"")
                self._lines = SimpleQueue()
            process.wait()
            process.stdout.close()
            feeder.join()
        if status and not self.stopped.is_set():
            log.warning("%s of %s ended with status %s", self._module, self._copy.account.id, status)
        return not status

    def tell(self, message: msgspec.Struct) -> None:
        """Never waits, even for a process that hangs. Between two processes, it is for the next."""
        with self._lock:
            self._lines.put(_line(message))

    def stop(self) -> None:
        with self._lock:
            self.stopped.set()
            self._kill()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _take_turns(self, turn: Callable[[], bool]) -> None:
        while not self.stopped.is_set():
            try:
                if turn():
                    continue
            except Exception as error:
                account_id, unexpected = self._copy.account.id, not isinstance(error, Fault)
                log.warning("%s of %s was interrupted", self._module, account_id, exc_info=unexpected)
            self.stopped.wait(self._backoff.after_failure())

    def _hear(self, line: bytes, on_line: Callable[[bytes], None]) -> None:
        if line == NO_ROOM:
            self._copy.door.report(NoRoom())
        elif line.startswith(DAMAGED):
            for door in self._copy.doors:
                if line == DAMAGED + door.file.name.encode():
                    door.report_damage()
        else:
            on_line(line)

    def _kill(self) -> None:
        if self.pid:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses for a group of zombies.
                os.killpg(self.pid, signal.SIGKILL)


def _feed(stdin: IO[bytes], first: msgspec.Struct, lines: SimpleQueue[bytes]) -> None:
    with suppress(BrokenPipeError), stdin:
        for line in chain([_line(first)], iter(lines.get, b"")):
            stdin.write(line)
            stdin.flush()


def _line(message: msgspec.Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"
