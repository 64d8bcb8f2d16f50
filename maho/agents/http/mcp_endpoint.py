"""`POST /api/mcp`: stateless streamable HTTP, in either protocol era.

The SDK lets a handshake-era call run on after its client has cancelled or gone, and a write could then be
approved for nobody. So calls are ended here, the same way in both eras.
"""

import json
from contextlib import AbstractAsyncContextManager
from typing import Final, cast

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from bridge.protocol import CANCELLED, decode, member
from helper.api.limits import LIMITS
from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS
from maho.agents.dispatch import Dispatcher
from maho.agents.http.admission import Admission
from maho.agents.http.cancels import CallKey, Cancels
from maho.agents.http.exchange import read_body, while_connected
from maho.agents.list_changes import Context
from maho.agents.mcp_server import build_server

_CANCELLED: Final = {"code": -32800, "message": "Request cancelled"}


class McpEndpoint:
    def __init__(self, dispatcher: Dispatcher, admission: Admission) -> None:
        self._admission = admission
        self._cancels = Cancels()
        self._manager = StreamableHTTPSessionManager(
            build_server(dispatcher, _caller_of),
            stateless=True,
            json_response=True,
            max_request_body_size=LIMITS.request_bytes,
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._manager.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        caller = request.state.caller = self._admission.identify(request)
        body = await read_body(request)
        message = decode(body) or {}  # It is for the SDK to say what is wrong with a message.
        params = member(message, "params")
        if message.get("method") == CANCELLED and "id" not in message:
            # Free of charge: an empty bucket must not keep a write alive.
            self._cancels.cancel(CallKey(caller.identity, str(params.get("requestId"))))
            await Response(status_code=202)(scope, receive, send)
            return
        self._admission.charge(caller)

        key = CallKey(caller.identity, str(message.get("id")))
        tool = TOOLS.get(str(params.get("name")))
        relay = _Relay(body, send)
        if not (tool and tool.word and self._cancels.came_early(key)):
            with while_connected(request) as call, self._cancels.tracking(key, call):
                await self._manager.handle_request(scope, relay.receive, relay.send)
        await relay.finish(message.get("id"))


class _Relay:
    """One exchange, as the SDK sees it."""

    def __init__(self, body: bytes, send: Send) -> None:
        self._unread = [body]
        self._send = send
        self._last: Message | None = None

    async def receive(self) -> Message:
        if not self._unread:
            await anyio.sleep_forever()
        return {"type": "http.request", "body": self._unread.pop()}

    async def send(self, message: Message) -> None:
        await self._send(message)
        self._last = message

    async def finish(self, request_id: object) -> None:
        """Completes a response that a cancel has cut short."""
        if self._last is None:
            headers = [(b"content-type", b"application/json")]
            reply = json.dumps({"jsonrpc": "2.0", "id": request_id, "error": _CANCELLED})
            await self._send({"type": "http.response.start", "status": 200, "headers": headers})
            await self._send({"type": "http.response.body", "body": reply.encode()})
        elif self._last.get("more_body"):
            await self._send({"type": "http.response.body"})


def _caller_of(context: Context) -> Caller:
    return cast(Caller, cast(Request, context.request).state.caller)
