"""A TCP relay on loopback that plays a slow, silent or breaking network."""

import math
import select
import socket
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from tests.support.maho import free_port

CHUNK_BYTES = 256 * 1024
# macOS reports a peer's close as POLLHUP.
_CLOSED_BY_PEER = getattr(select, "POLLRDHUP", select.POLLHUP)


class Proxy:
    """Relays `port` to `target_port`.

    A round trip is the client speaking after the server has, or first; each is held for `delay_s`.
    Bytes are counted as they are on the wire, TLS included.
    """

    def __init__(self, target_port: int, delay_s: float = 0):
        self.delay_s = delay_s
        self.connections = 0
        self.most_at_once = 0
        self.round_trips = 0
        self._target_port = target_port
        self._bytes_until_cut: int | None = None
        self._bytes_until_stall = math.inf
        self._links: set[_Link] = set()
        self._lock = threading.Lock()
        self._fuse: _Fuse | None = None
        self._fuse_lock = threading.Lock()
        self._flowing = threading.Event()
        self._flowing.set()

    def __enter__(self) -> Self:
        # Once closed, it plays a server that is away, so nothing else may come to listen there.
        self.port: int = free_port()
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self.url = f"imaps://localhost:{self.port}"
        self._stop_asked, self._ask_stop = socket.socketpair()
        self._acceptor = _start(self._accept)
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._ask_stop.close()
        self._acceptor.join()
        self._stop_asked.close()
        self._listener.close()
        links = list(self._links)
        self.cut()
        self.resume()
        for link in links:
            link.closed.wait()

    def cut(self) -> None:
        """Drop every current link. New ones are still accepted."""
        for link in list(self._links):
            link.cut()

    def cut_after(self, n_bytes_from_server: int) -> None:
        """Pass this many more bytes from the server, then drop the link that carried the last, once."""
        with self._lock:
            self._bytes_until_cut = n_bytes_from_server

    def arm(self, packets: int, action: Callable[[], bool], *, new_links_only: bool = False) -> None:
        """Pass this many more packets, either way. Then hold all traffic while `action` runs, once.

        If it returns True, the link is dropped halfway through the packet that was held.
        """
        with self._fuse_lock:
            self._fuse = _Fuse(packets, action, set(self._links) if new_links_only else ())

    def disarm(self) -> None:
        """Waits for an action that is under way."""
        with self._fuse_lock:
            self._fuse = None

    def stall(self) -> None:
        """Keep links open but pass nothing, not even a close, until `resume`."""
        self._flowing.clear()

    def stall_after(self, n_bytes_from_server: int) -> None:
        """Stall once the server has sent this many more bytes."""
        self._bytes_until_stall = n_bytes_from_server

    def resume(self) -> None:
        with self._lock:
            self._bytes_until_stall = math.inf
            self._flowing.set()

    def _accept(self) -> None:
        while self._stop_asked not in select.select([self._listener, self._stop_asked], [], [])[0]:
            client, _ = self._listener.accept()
            self.connections += 1
            try:
                link = _Link(client, socket.create_connection(("127.0.0.1", self._target_port)))
            except OSError:
                client.close()
            else:
                self._links.add(link)
                self.most_at_once = max(self.most_at_once, sum(each.is_open() for each in list(self._links)))
                _start(self._relay, link)

    def _relay(self, link: "_Link") -> None:
        with link.client, link.server:
            requests = _start(self._pass_requests, link)
            self._pass_replies(link)
            requests.join()
        self._links.discard(link)
        link.closed.set()

    def _pass_requests(self, link: "_Link") -> None:
        with suppress(OSError):
            while data := self._receive(link.client):
                if link.clients_turn:
                    link.clients_turn = False
                    with self._lock:
                        self.round_trips += 1
                    time.sleep(self.delay_s)
                last_bytes = self._burn_fuse(link, len(data))
                link.server.sendall(data[:last_bytes])
                if last_bytes is not None:
                    link.cut()
                    break
        with suppress(OSError):
            link.server.shutdown(socket.SHUT_WR)

    def _pass_replies(self, link: "_Link") -> None:
        with suppress(OSError):
            while data := self._receive(link.server):
                link.clients_turn = True
                self._count_towards_stall(len(data))
                last_bytes = self._burn_fuse(link, len(data)) or self._count_towards_cut(len(data))
                link.client.sendall(data[:last_bytes])
                if last_bytes is not None:
                    break
        link.cut()

    def _receive(self, source: socket.socket) -> bytes:
        try:
            return source.recv(CHUNK_BYTES)
        finally:
            self._flowing.wait()

    def _burn_fuse(self, link: "_Link", size: int) -> int | None:
        """How many of these bytes come before the cut, or None if it doesn't fall here."""
        with self._fuse_lock:
            fuse = self._fuse
            if fuse is None or link in fuse.spared:
                return None
            fuse.packets -= 1
            if fuse.packets >= 0:
                return None
            self._fuse = None
            return size // 2 if fuse.action() else None

    def _count_towards_stall(self, size: int) -> None:
        with self._lock:
            self._bytes_until_stall -= size
            if self._bytes_until_stall <= 0:
                self.stall()

    def _count_towards_cut(self, size: int) -> int | None:
        """How many of these bytes come before the cut, or None if it doesn't fall here."""
        with self._lock:
            left = self._bytes_until_cut
            if left is None:
                return None
            self._bytes_until_cut = left - size if left > size else None
            return None if left > size else left


@dataclass
class _Fuse:
    packets: int
    action: Callable[[], bool]
    spared: Collection["_Link"]


class _Link:
    def __init__(self, client: socket.socket, server: socket.socket):
        self.client = client
        self.server = server
        self.clients_turn = True
        self.closed = threading.Event()
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def is_open(self) -> bool:
        """Asks the system, because the relay may not have noticed a close yet."""
        with suppress(ValueError):
            poller = select.poll()
            poller.register(self.client, _CLOSED_BY_PEER)
            return not poller.poll(0)
        return False

    def cut(self) -> None:
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def _start(target, *args) -> threading.Thread:
    thread = threading.Thread(target=target, args=args, daemon=True)
    thread.start()
    return thread
