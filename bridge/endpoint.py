"""HTTP to one Maho. `http.client` follows no redirect and uses no proxy, so a token goes nowhere else."""

import json
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from bridge import protocol
from bridge.protocol import Json

MCP_PATH = "/api/mcp"
CONNECT_S = 3
_REFUSALS_OF_A_GET = ("method_not_allowed", "foreign_host")


class NotSent(OSError):
    """Nothing reached the server. After any other OSError, the request may have run."""


class Reply(NamedTuple):
    status: int
    # In an event stream, the last event's.
    body: Json
    retry_after_s: int

    @property
    def problem(self) -> str:
        """Why the request was turned away, and what to do about it."""
        if self.status == HTTPStatus.UNAUTHORIZED:
            return (
                "Maho refused the token: it is wrong, expired or revoked. Make a new one in"
                " Settings > Agents, or run `maho mail login`."
            )
        if self.status == HTTPStatus.TOO_MANY_REQUESTS:
            return f"Too many requests, so this one did not run. Try again in {self.retry_after_s} s."
        return str(self.body.get("message") or f"The server answered HTTP {self.status}. Check its address.")


class Endpoint(NamedTuple):
    url: str
    token: str = ""

    def post(self, path: str, body: Json, timeout_s: float | None = None) -> Reply:
        return Exchange(self).run("POST", path, json.dumps(body).encode(), timeout_s=timeout_s)

    def require_maho(self) -> None:
        """Raises NotSent unless Maho itself answers, and not another program or an empty forward."""
        try:
            # With no token, so a stranger learns none, and it costs none of the token's requests.
            reply = Exchange(Endpoint(self.url)).run("GET", MCP_PATH, timeout_s=CONNECT_S)
        except OSError as error:
            raise NotSent(error.strerror or str(error)) from error
        if reply.body.get("error") not in _REFUSALS_OF_A_GET or "Maho" not in str(reply.body.get("message")):
            raise NotSent("another program answers there")


class Exchange:
    """One request on a connection of its own, so hanging up cancels it and nothing else."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._lock = threading.Lock()
        self._link: socket.socket | None = None
        self.aborted = False

    def run(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: Mapping[str, str] = {},
        timeout_s: float | None = None,
    ) -> Reply:
        url, token = urlsplit(self._endpoint.url), self._endpoint.token
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            **({"Authorization": f"Bearer {token}"} if token else {}),
            **headers,
        }
        if url.scheme == "https":
            connection: HTTPConnection = HTTPSConnection(url.netloc, timeout=CONNECT_S)
        else:
            # A port may be served on 127.0.0.1 alone, and then any user could take it on ::1.
            connection = HTTPConnection(url.netloc.replace("localhost", "127.0.0.1"), timeout=CONNECT_S)
        with closing(connection):
            self._connect(connection, timeout_s)
            try:
                connection.request(method, url.path + path, body, headers)
                with connection.getresponse() as response:
                    return _read(response)
            except HTTPException as error:
                raise ConnectionError("the answer was cut short, or is not HTTP") from error

    def abort(self) -> None:
        """From any thread."""
        with self._lock, suppress(OSError):
            self.aborted = True
            if self._link:
                self._link.shutdown(socket.SHUT_RDWR)

    def _connect(self, connection: HTTPConnection, timeout_s: float | None) -> None:
        try:
            connection.connect()
        except OSError as error:
            raise NotSent(error.strerror or str(error)) from error
        connection.sock.settimeout(timeout_s)
        with self._lock:
            if self.aborted:
                raise NotSent
            self._link = connection.sock


def _read(response: HTTPResponse) -> Reply:
    if response.headers.get_content_type() == "text/event-stream":
        *_, content = b"", *_events(response)
    else:
        content = response.read()
    wait = response.getheader("Retry-After", "")
    return Reply(response.status, protocol.decode(content) or {}, int(wait) if wait.isdecimal() else 1)


def _events(response: HTTPResponse) -> Iterator[bytes]:
    """Maho writes each message as one `data` line."""
    return (line.removeprefix(b"data:") for line in response if line.startswith(b"data:"))
