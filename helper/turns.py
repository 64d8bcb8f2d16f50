"""Lets the thread that reads a line do its job too. Waking another would add a tenth to a quick call."""

import os
import selectors
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Final

Job = Callable[[], None]

_CHUNK_BYTES: Final = 64 * 1024


class Turns:
    """One thread at a time reads the pipe: a worker that is free, or else the thread that runs this."""

    def __init__(self, pipe: int, job_of: Callable[[bytes], Job | None], workers: Executor) -> None:
        """`job_of` meets the lines in order, and must be quick. A last line that was cut short is dropped."""
        self._pipe = pipe
        self._job_of = job_of
        self._workers = workers
        self._unfinished = bytearray()
        self._ended = False
        self._turn = threading.Lock()
        # It holds the pipe only while nobody has the turn, so a line that a worker awaits wakes nobody else.
        self._unattended = selectors.DefaultSelector()
        self._unattended.register(pipe, selectors.EVENT_READ)

    def run(self) -> None:
        """Returns when the pipe closes."""
        while not self._ended:
            self._unattended.select()
            for job in self._take_turn():
                self._workers.submit(self._work, job)

    def _work(self, job: Job) -> None:
        job()
        while jobs := self._take_turn():
            for job in jobs[1:]:
                self._workers.submit(self._work, job)
            jobs[0]()

    def _take_turn(self) -> list[Job]:
        """Nothing, if another thread has the turn."""
        if not self._turn.acquire(blocking=False):
            return []
        self._unattended.unregister(self._pipe)
        try:
            return [job for line in self._read_lines() if (job := self._job_of(line))]
        finally:
            self._unattended.register(self._pipe, selectors.EVENT_READ)
            self._turn.release()

    def _read_lines(self) -> list[bytes]:
        chunk = os.read(self._pipe, _CHUNK_BYTES)
        self._ended = not chunk
        self._unfinished += chunk
        if b"\n" not in chunk:
            return []
        *lines, rest = bytes(self._unfinished).split(b"\n")
        self._unfinished[:] = rest
        return lines
