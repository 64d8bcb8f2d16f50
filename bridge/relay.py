"""Moves bytes between stdio, a `Session` and the browser's socket.

No write blocks and both sides are always read, so neither can deadlock the other.
"""

import os
import select
import socket
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from bridge.lines import LineReader, Overlong
from bridge.offline import Offline
from bridge.session import Session

STDIN, STDOUT, STDERR = 0, 1, 2
CHUNK_BYTES = 64 * 1024
RETRY_S = 0.5
RETRY_AT_START_S = 0.02

AWAY = "Maho isn't running. Open it, and its mail tools will appear here."


def run(
    connect: Callable[[], socket.socket],
    offline: Callable[[], Offline],
    *,
    max_line_bytes: int,
    preamble: bytes = b"",
    away: str = AWAY,
    wait_for_start_s: float = 0,
) -> int:
    """Serve the client on stdio until it leaves, and return the exit status.

    `connect` raises OSError while the browser is away. `preamble` is the first line on every
    link. The client is kept waiting for up to `wait_for_start_s`, for a browser that is starting.
    """
    session = Session(cache(offline))
    client = _Client(session, max_line_bytes)
    browser = _Browser(session, connect, preamble, away)
    browser.wait_for_start(wait_for_start_s)
    with suppress(ConnectionError):  # The client has stopped reading.
        while not session.finished or session.to_client:
            _relay_once(session, client, browser)
    browser.close()
    return 0


def _relay_once(session: Session, client: "_Client", browser: "_Browser") -> None:
    link = [browser.link.fileno()] if browser.link else []
    writers = ([STDOUT] if session.to_client else []) + (link if session.to_server else [])
    # Unlike epoll and macOS's poll, select takes files and terminals too.
    readable, _, _ = select.select(client.watched + link, writers, [], None if link else RETRY_S)
    if STDOUT in readable:
        raise BrokenPipeError
    # The browser comes first, so that a request meets the link as it is now.
    if not link:
        browser.reconnect()
    elif link[0] in readable:
        browser.read()
    if STDIN in readable:
        client.read()
    browser.write()
    client.write()


class _Client:
    def __init__(self, session: Session, max_line_bytes: int) -> None:
        self.watched = [STDIN]
        self._session = session
        self._lines = LineReader(max_line_bytes)
        self._too_long = f"A request can be {max_line_bytes:,} bytes at most. Send less in one call."

    def read(self) -> None:
        data = os.read(STDIN, CHUNK_BYTES)
        for line in self._lines.feed(data or b"\n"):
            if isinstance(line, Overlong):
                self._session.refuse(line.request_id, self._too_long)
            else:
                self._session.client_said(line)
        if not data:
            self._session.client_closed()
            self.watched = [STDOUT] if _stdout_signals_hang_up() else []

    def write(self) -> None:
        if not self._session.to_client:
            return
        # The mode is shared with whoever else holds this stdout, so it is put back at once.
        was_blocking = os.get_blocking(STDOUT)
        os.set_blocking(STDOUT, False)
        try:
            _write_some(STDOUT, self._session.to_client)
        finally:
            os.set_blocking(STDOUT, was_blocking)


class _Browser:
    def __init__(
        self, session: Session, connect: Callable[[], socket.socket], preamble: bytes, away: str
    ) -> None:
        self.link: socket.socket | None = None
        self._session = session
        self._connect = connect
        self._preamble = preamble.rstrip(b"\n") + b"\n" if preamble else b""
        self._lines = LineReader()
        self._rest_until = 0.0
        self._away = f"maho mcp: {away}\n".encode()
        self._said_away = False

    def wait_for_start(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._open():
            if time.monotonic() >= deadline:
                self._say_away()
                return
            time.sleep(RETRY_AT_START_S)

    def reconnect(self) -> None:
        if time.monotonic() >= self._rest_until:
            self._open()

    def read(self) -> None:
        assert self.link
        try:
            data = self.link.recv(CHUNK_BYTES)
        except OSError:
            data = b""
        if not data:
            self._lose()
        for line in self._lines.feed(data):
            assert isinstance(line, bytes)
            self._said_away = False
            self._session.server_said(line)

    def write(self) -> None:
        if self.link and self._session.to_server:
            try:
                _write_some(self.link.fileno(), self._session.to_server)
            except OSError:
                # Replies may still be waiting to be read; `read` finds the end after them.
                self._session.to_server.clear()
                with suppress(OSError):
                    self.link.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        if self.link:
            self.link.close()
            self.link = None

    def _open(self) -> bool:
        try:
            self.link = self._connect()
        except OSError:
            return False
        self.link.setblocking(False)
        self._lines = LineReader()
        self._session.to_server += self._preamble
        self._session.link_opened()
        return True

    def _lose(self) -> None:
        self.close()
        # Or a browser that keeps hanging up, and a client that lists on every change, would spin.
        self._rest_until = time.monotonic() + RETRY_S
        self._session.link_lost()
        self._say_away()

    def _say_away(self) -> None:
        if not self._said_away:
            self._said_away = True
            with suppress(OSError):
                os.write(STDERR, self._away)


def _write_some(descriptor: int, waiting: bytearray) -> None:
    with suppress(BlockingIOError):
        del waiting[: os.write(descriptor, waiting)]


def _stdout_signals_hang_up() -> bool:
    """A pipe or socket that only we write to turns readable when its reader has gone."""
    mode = os.fstat(STDOUT).st_mode
    return stat.S_ISFIFO(mode) or (stat.S_ISSOCK(mode) and not os.path.sameopenfile(STDIN, STDOUT))
