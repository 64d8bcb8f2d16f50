"""The extraction process. Its stdin is a socket: files come in and texts go out until it closes."""

import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

import msgspec

from helper.api.limits import LIMITS
from helper.extraction.text import extract
from helper.message.files import File


def main(cpu_s: float) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold mail.
    # Where the system honours it, this stops what grows faster than the parent can look.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (2 * LIMITS.extraction_bytes,) * 2)
    parent = Connection(sys.stdin.fileno())
    files: SimpleQueue[File] = SimpleQueue()
    threading.Thread(target=_receive, args=[parent, files], daemon=True).start()
    while True:
        file = files.get()
        # Nothing handles its signal, so it ends the process even inside a library's loop.
        signal.setitimer(signal.ITIMER_PROF, cpu_s)
        parent.send_bytes(msgspec.msgpack.encode(extract(file)))


def _receive(parent: Connection, files: SimpleQueue[File]) -> None:
    try:
        while True:
            files.put(msgspec.msgpack.decode(parent.recv_bytes(), type=File))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(float(sys.argv[1]))
