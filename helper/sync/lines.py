"""An account's connections as a whole: when to stay away from the server, and when to start afresh."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from helper.imap.connection import Connection
from helper.imap.connector import Connector
from helper.imap.link import Link, Throttled
from helper.sync.disruptions import Disruptions


class Lines:
    def __init__(self, connector: Connector, on_disruption: Callable[[], None]) -> None:
        self.disruptions = Disruptions(self._start_afresh)
        self._connector = connector
        self._on_disruption = on_disruption
        self._open: set[Link] = set()
        self._disrupted = threading.Event()
        self._throttled = ""
        self._rest_until = 0.0

    @contextmanager
    def open(self) -> Iterator[Connection]:
        if (left := self._rest_until - time.time()) > 0:
            raise Throttled(self._throttled, left)
        try:
            with self._connector.connect() as connection:
                self.disruptions.follow(connection.link.peer)
                self._open.add(connection.link)
                try:
                    yield connection
                finally:
                    self._open.discard(connection.link)
        except Throttled as error:
            self._throttled, self._rest_until = str(error), time.time() + error.seconds
            raise

    def back_off(self, seconds: float) -> None:
        """Waking from sleep, or a change of network, cuts it short."""
        self._disrupted.wait(seconds)

    def _start_afresh(self) -> None:
        for link in self._open.copy():
            link.cut()
        self._disrupted.set()
        self._disrupted = threading.Event()
        self._on_disruption()
