"""Makes the browser's stateless HTTP look like its socket, so that one `Session` serves both."""

import re
import socket
import threading
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from bridge import offline, protocol
from bridge.endpoint import MCP_PATH, Endpoint, Exchange, NotSent, Reply
from bridge.offline import Offline
from bridge.polling import Polling
from bridge.protocol import Json, Request, RequestId, member

MOST_OPEN = 128
POLL_TIMEOUT_S = 30

_POLL = Request("poll", "tools/list", {}, b'{"jsonrpc":"2.0","id":"poll","method":"tools/list"}')
_GREETINGS = ("initialize", "server/discover")


def connect(endpoint: Endpoint, describe_offline: Callable[[], Offline]) -> socket.socket:
    """A link that ends when the browser goes away. Raises OSError while it is away."""
    endpoint.require_maho()
    ours, theirs = socket.socketpair()
    _in_background(_Gateway(endpoint, ours, describe_offline).serve)
    return theirs


class _Gateway:
    def __init__(
        self, endpoint: Endpoint, link: socket.socket, describe_offline: Callable[[], Offline]
    ) -> None:
        self._endpoint = endpoint
        self._link = link
        self._describe_offline = describe_offline
        self._writing = threading.Lock()
        self._open: dict[RequestId, Exchange] = {}
        self._revision = protocol.HANDSHAKE_REVISIONS[-1]
        self._polling = Polling()
        self._poller: threading.Thread | None = None
        self._ended = threading.Event()

    def serve(self) -> None:
        with self._link, self._link.makefile("rb") as lines, suppress(OSError):
            for line in lines:
                self._take(protocol.decode(line) or {}, line)
        self._ended.set()
        for exchange in list(self._open.values()):
            exchange.abort()

    def _take(self, message: Json, line: bytes) -> None:
        """No notification is forwarded: a stateless server keeps nothing that one could change."""
        method, params = message.get("method"), member(message, "params")
        if method and "id" in message:
            self._take_request(Request(message["id"], method, params, line))
        elif method == "notifications/initialized":
            self._start_polling()
        elif method == protocol.CANCELLED:
            # By hanging up. Another client with this token may be using the same id.
            request_id = protocol.as_id(params.get("requestId"))
            if request_id is not None and (exchange := self._open.pop(request_id, None)):
                exchange.abort()

    def _take_request(self, request: Request) -> None:
        if rejection := offline.reject(request):
            self._say(rejection)
        elif request.method == protocol.LISTEN and request.modern_revision:
            self._say(protocol.acknowledgement(request))
            self._start_polling()
        elif len(self._open) >= MOST_OPEN:
            self._say(protocol.failure(request, f"{MOST_OPEN} requests are open. Wait for one to end."))
        else:
            exchange = self._open[request.id] = Exchange(self._endpoint)
            _in_background(lambda: self._forward(request, exchange))

    def _forward(self, request: Request, exchange: Exchange) -> None:
        try:
            reply = self._post(request, exchange)
        except OSError as error:
            if not exchange.aborted:
                # The session can't know that this call never left, and would call its outcome unknown.
                if isinstance(error, NotSent) and request.tool:
                    self._say(offline.answer(request, self._describe_offline()))
                self._hang_up()
            return
        if not exchange.aborted:
            self._open.pop(request.id, None)
            self._deliver(request, reply)

    def _deliver(self, request: Request, reply: Reply) -> None:
        if reply.body.get("jsonrpc") and "method" not in reply.body:
            if request.method in _GREETINGS:
                self._take_greeting(member(reply.body, "result"))
            self._say(protocol.encode(**reply.body | {"id": request.id}))
            if request.method == "tools/list":
                self._compare(reply)
            if protocol.is_shutting_down(reply.body):
                self._hang_up()
        elif HTTPStatus.MULTIPLE_CHOICES <= reply.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            self._say(protocol.failure(request, reply.problem))
        else:
            self._hang_up()  # It was taken, and never answered.

    def _take_greeting(self, result: Json) -> None:
        self._revision = result.get("protocolVersion", self._revision)
        # The server can't announce changes, but the bridge does.
        for kind in protocol.LISTS:
            member(result, "capabilities", kind)["listChanged"] = True

    def _post(self, request: Request, exchange: Exchange, timeout_s: float | None = None) -> Reply:
        headers = {"MCP-Protocol-Version": str(request.modern_revision or self._revision)}
        if request.modern_revision:
            headers["Mcp-Method"] = _header_value(request.method)
            if isinstance(name := request.params.get("name", request.params.get("uri")), str):
                headers["Mcp-Name"] = _header_value(name)
        reply = exchange.run("POST", MCP_PATH, request.line.rstrip(), headers, timeout_s)
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            self._polling.slow_down(reply.retry_after_s)
        return reply

    def _start_polling(self) -> None:
        self._poller = self._poller or _in_background(self._poll)

    def _poll(self) -> None:
        while not self._ended.is_set():
            try:
                self._compare(self._post(_POLL, Exchange(self._endpoint), POLL_TIMEOUT_S))
            except OSError:
                self._hang_up()
            self._ended.wait(self._polling.interval_s)

    def _compare(self, reply: Reply) -> None:
        """Resources pass the same gates as tools, so one list speaks for both."""
        tools = [] if reply.status == HTTPStatus.UNAUTHORIZED else member(reply.body, "result").get("tools")
        if tools is not None and self._polling.is_news([tool["name"] for tool in tools]):
            self._say(protocol.notification(protocol.LISTS_CHANGED))

    def _say(self, line: bytes) -> None:
        with self._writing, suppress(OSError):
            self._link.sendall(line)

    def _hang_up(self) -> None:
        with self._writing, suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)


def _header_value(text: str) -> str:
    if re.fullmatch(r"[\w:/.-]+", text, re.ASCII):
        return text
    return f"=?base64?{b64encode(text.encode(errors='replace')).decode()}?="


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
