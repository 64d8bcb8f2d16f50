"""The handle on an extraction process, which holds it to its caps."""

import signal
import subprocess
import time
from contextlib import suppress
from multiprocessing import Pipe
from typing import Final

import msgspec
import psutil

from helper.api.limits import LIMITS
from helper.api.processes import module_command
from helper.extraction.model import DAMAGED, TOO_HUNGRY, TOO_SLOW, Extract, Unreadable
from helper.message.files import File

_LOOK_EVERY_S: Final = 0.02


class Extractor:
    """For one thread at a time. The process starts with the first file, and again after one has ended it."""

    def __init__(self) -> None:
        self._process: _Process | None = None

    def extract(self, file: File, deadline: float) -> Extract:
        """Raises TimeoutError at `deadline`, which may be a busy machine's fault and not the file's."""
        self._process = self._process or _Process()
        try:
            return self._process.extract(file, deadline)
        except Unreadable as reason:
            self.close()
            return Extract(failure=str(reason))
        except TimeoutError:
            self.close()
            raise

    def close(self) -> None:
        if self._process:
            self._process.end()
            self._process = None


class _Process:
    def __init__(self) -> None:
        self._link, far_end = Pipe()
        with far_end:
            # What a library prints may quote the file.
            self._child = subprocess.Popen(
                module_command("helper.extraction", LIMITS.extraction_cpu_s),
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

    def extract(self, file: File, deadline: float) -> Extract:
        try:
            self._link.send_bytes(msgspec.msgpack.encode(file))
            while not self._link.poll(_LOOK_EVERY_S):
                self._check(deadline)
            return msgspec.msgpack.decode(self._link.recv_bytes(), type=Extract)
        except TimeoutError:
            raise
        except (EOFError, OSError):
            raise Unreadable(TOO_SLOW if self._child.wait() == -signal.SIGPROF else DAMAGED) from None

    def end(self) -> None:
        self._child.kill()
        self._child.wait()
        self._link.close()

    def _check(self, deadline: float) -> None:
        """macOS enforces no limit on memory, so it is measured from outside."""
        if time.monotonic() > deadline:
            raise TimeoutError
        with suppress(psutil.Error):  # It has just died, which the link will tell.
            if psutil.Process(self._child.pid).memory_info().rss > LIMITS.extraction_bytes:
                raise Unreadable(TOO_HUNGRY)
