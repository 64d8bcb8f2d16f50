"""A limit on a whole HTTP exchange. httpx2 limits only each silence, so a server could drip for ever."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

Trace = Callable[[str, dict[str, Any]], None]


def time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


@contextmanager
def hanging_up_at(deadline: float) -> Iterator[Trace]:
    """Yields the `trace` extension for the requests that it is to cut off."""
    with ExitStack() as stack:

        def trace(event: str, details: dict[str, Any]) -> None:
            if event == "connection.connect_tcp.complete":
                # A duplicate, as TLS takes the original over.
                line = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
                timer = threading.Timer(deadline - time.monotonic(), _hang_up, [line])
                timer.start()
                stack.callback(timer.join)
                stack.callback(timer.cancel)

        yield trace


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
