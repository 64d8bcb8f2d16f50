"""One client's conversation, across any number of links to the browser. It does no I/O."""

from collections.abc import Callable

from bridge import offline, protocol
from bridge.offline import Offline
from bridge.protocol import Json, Request, RequestId, member

OWN_LISTING = "maho-bridge-listing"


class Session:
    """Takes events, and leaves what is to be written in `to_client` and `to_server`."""

    def __init__(self, describe_offline: Callable[[], Offline]) -> None:
        self.to_client = bytearray()
        self.to_server = bytearray()
        self._describe_offline = describe_offline
        self._linked = False
        self._server_spoke = False
        self._client_closed = False
        self._read_only: dict[str, bool] = {}
        # A request is in flight until it is answered or cancelled, or until the
        # acknowledgement that makes it a stream. Only streams outlive a link.
        self._in_flight: dict[RequestId, Request] = {}
        self._streams: dict[RequestId, Request] = {}
        self._handshake: Request | None = None
        self._capabilities: Json = {}
        self._initialized_line = b""
        self._replayed_handshake_id: RequestId | None = None

    @property
    def finished(self) -> bool:
        """The client has no more to say, and is owed nothing but what is in `to_client`."""
        return self._client_closed and all(r.method == protocol.LISTEN for r in self._in_flight.values())

    def client_said(self, line: bytes) -> None:
        message = protocol.decode(line)
        if message is None:
            if line.strip():
                self.to_client += protocol.error(None, protocol.PARSE_ERROR, "Parse error")
        elif not protocol.is_well_formed(message):
            # Never relayed: nothing may run that the bridge can't account for.
            self.refuse(protocol.as_id(message.get("id")), "Invalid request")
        elif "method" in message and "id" in message:
            self._take_request(Request(message["id"], message["method"], member(message, "params"), line))
        else:
            self._take_notice(message, line)

    def refuse(self, request_id: RequestId | None, reason: str) -> None:
        self.to_client += protocol.error(request_id, protocol.INVALID_REQUEST, reason)

    def client_closed(self) -> None:
        self._client_closed = True
        self._cancel_writes()
        # A client may call from a list that it cached, and then only the browser knows which calls write.
        unknown = [r for r in self._in_flight.values() if r.tool and r.tool not in self._read_only]
        if unknown:
            envelope = {"_meta": member(unknown[0].params, "_meta")} if unknown[0].modern_revision else {}
            self.to_server += protocol.encode(id=OWN_LISTING, method="tools/list", params=envelope)

    def server_said(self, line: bytes) -> None:
        self._server_spoke = True
        # A tool's result is most of the traffic, and nothing in it matters here.
        if (number := protocol.id_of_result(line)) in self._in_flight and self._in_flight[number].tool:
            del self._in_flight[number]
            self.to_client += line
            return
        message = protocol.decode(line) or {}
        if message.get("method") == protocol.ACKNOWLEDGED:
            self._take_acknowledgement(message, line)
        elif message.get("method") == protocol.LISTS_CHANGED:
            self._announce()
        elif "method" not in message and (request_id := protocol.as_id(message.get("id"))) is not None:
            self._take_reply(request_id, message, line)
        else:
            self.to_client += line

    def link_opened(self) -> None:
        """Replay what the browser must know. The new lists are announced once it has answered."""
        self._linked = True
        self._server_spoke = False
        if self._handshake:
            self._replayed_handshake_id = self._handshake.id
            self.to_server += self._handshake.line + self._initialized_line
        for stream in self._streams.values():
            self.to_server += stream.line

    def link_lost(self) -> None:
        self._linked = False
        self.to_server.clear()
        lost, self._in_flight = self._in_flight, {}
        for request in lost.values():
            if self._may_write(request):
                self.to_client += offline.outcome_unknown(request)
            else:
                self._answer_offline(request)
        # A link that was refused without a word has changed no list.
        if self._server_spoke:
            self._announce()

    def _take_request(self, request: Request) -> None:
        if request.id in self._in_flight or request.id in self._streams:
            self.refuse(request.id, "This id belongs to a request that is still open")
        elif self._linked:
            self._in_flight[request.id] = request
            self.to_server += request.line
        else:
            self._answer_offline(request)

    def _take_notice(self, message: Json, line: bytes) -> None:
        if message.get("method") == "notifications/initialized":
            self._initialized_line = line
        elif message.get("method") == protocol.CANCELLED:
            request_id = protocol.as_id(member(message, "params").get("requestId"))
            if request_id is not None:
                self._forget(request_id)
        if self._linked:
            self.to_server += line

    def _take_acknowledgement(self, message: Json, line: bytes) -> None:
        request_id = member(message, "params", "_meta").get(protocol.SUBSCRIPTION_KEY)
        if request_id in self._streams:
            self._announce_on(self._streams[request_id])
        elif request_id in self._in_flight:
            self._streams[request_id] = self._in_flight.pop(request_id)
            self.to_client += line

    def _take_reply(self, request_id: RequestId, message: Json, line: bytes) -> None:
        if protocol.is_shutting_down(message):
            return  # The link is about to drop, and `link_lost` has a truer answer.
        if request_id == self._replayed_handshake_id:
            self._replayed_handshake_id = None
            self._announce_to_handshake()
            return
        if request_id == OWN_LISTING:
            self._learn_tools(member(message, "result"))
            return
        self.to_client += line
        request, result = self._forget(request_id), member(message, "result")
        if request and result and request.method == "initialize":
            self._handshake, self._capabilities = request, member(result, "capabilities")
        elif request and result and request.method == "tools/list":
            self._learn_tools(result)

    def _learn_tools(self, result: Json) -> None:
        for tool in result.get("tools", ()):
            self._read_only[tool["name"]] = member(tool, "annotations").get("readOnlyHint") is True
        if self._client_closed:
            self._cancel_writes()

    def _answer_offline(self, request: Request) -> None:
        if rejection := offline.reject(request):
            self.to_client += rejection
        elif request.method == protocol.LISTEN and request.modern_revision:
            self._streams[request.id] = request
            self.to_client += protocol.acknowledgement(request)
        else:
            self.to_client += offline.answer(request, self._describe_offline())
            if request.method == "initialize":
                self._handshake, self._capabilities = request, offline.CAPABILITIES

    def _may_write(self, request: Request) -> bool:
        if request.tool is None or self._read_only.get(request.tool):
            return False
        return bool(request.tool != self._describe_offline().status_tool["name"])

    def _cancel_writes(self) -> None:
        """Nobody is left to hear the outcome, so no approval prompt should stay open."""
        for request in list(self._in_flight.values()):
            if request.tool and self._read_only.get(request.tool) is False:
                self._forget(request.id)
                self.to_server += protocol.notification(protocol.CANCELLED, requestId=request.id)

    def _forget(self, request_id: RequestId) -> Request | None:
        return self._in_flight.pop(request_id, None) or self._streams.pop(request_id, None)

    def _announce(self) -> None:
        self._announce_to_handshake()
        for stream in self._streams.values():
            self._announce_on(stream)

    def _announce_to_handshake(self) -> None:
        for kind in protocol.LISTS:
            if member(self._capabilities, kind).get("listChanged"):
                self.to_client += protocol.notification(f"notifications/{kind}/list_changed")

    def _announce_on(self, stream: Request) -> None:
        for kind in protocol.LISTS:
            if member(stream.params, "notifications").get(f"{kind}ListChanged"):
                self.to_client += protocol.notification(
                    f"notifications/{kind}/list_changed", _meta={protocol.SUBSCRIPTION_KEY: stream.id}
                )
