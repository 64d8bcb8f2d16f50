"""The little of JSON-RPC and MCP that the bridge has to know. Importing `mcp` would cost a second."""

import json
import re
from typing import Any, NamedTuple

HANDSHAKE_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MODERN_REVISIONS = ("2026-07-28",)

REVISION_KEY = "io.modelcontextprotocol/protocolVersion"
SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo"
SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"

LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
CANCELLED = "notifications/cancelled"
# The gateway's word to the session. No client sees it.
LISTS_CHANGED = "maho/lists_changed"
LISTS = ("tools", "resources")

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
DENIED = -32008
UNSUPPORTED_REVISION = -32022

# What the `mcp` package answers to every open request as it shuts down.
SHUTTING_DOWN = {"code": -32000, "message": "Connection closed"}

_RESULT = re.compile(rb'{"jsonrpc":"2.0","id":(\d{1,18}),"result":')

Json = dict[str, Any]
RequestId = int | str


class Request(NamedTuple):
    id: RequestId
    method: str
    params: Json
    line: bytes

    @property
    def modern_revision(self) -> object:
        """The revision that a request names when there is no handshake, else None."""
        return None if self.method == "initialize" else member(self.params, "_meta").get(REVISION_KEY)

    @property
    def tool(self) -> str | None:
        return str(self.params.get("name")) if self.method == "tools/call" else None


def decode(line: bytes) -> Json | None:
    """The line's JSON object: empty if it holds some other value, None if it isn't JSON."""
    try:
        value = json.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else {}


def id_of_result(line: bytes) -> int | None:
    """Without decoding the line, if it is a result that starts as Maho starts them."""
    found = _RESULT.match(line)
    return int(found[1]) if found else None


def member(message: Json, *path: str) -> Json:
    """The object at `path`, or an empty one where there is anything else."""
    for key in path:
        value = message.get(key)
        message = value if isinstance(value, dict) else {}
    return message


def as_id(value: Any) -> RequestId | None:
    return value if type(value) in (int, str) else None


def is_well_formed(message: Json) -> bool:
    if message.get("jsonrpc") != "2.0":
        return False
    if "method" not in message:
        return "result" in message or "error" in message
    return (
        isinstance(message["method"], str)
        and isinstance(message.get("params"), dict | None)
        and ("id" not in message or as_id(message["id"]) is not None)
    )


def is_shutting_down(reply: Json) -> bool:
    return SHUTTING_DOWN.items() <= member(reply, "error").items()


def result(request: Request, fields: Json) -> bytes:
    if request.modern_revision:
        fields = {**fields, "resultType": "complete"}
    return encode(id=request.id, result=fields)


def error(request_id: RequestId | None, code: int, message: str, **extra: Any) -> bytes:
    return encode(id=request_id, error={"code": code, "message": message, **extra})


def failure(request: Request, text: str) -> bytes:
    """For a call, a result, since that is what clients show to the model."""
    if request.tool is None:
        return error(request.id, INTERNAL_ERROR, text)
    return result(request, {"content": [{"type": "text", "text": text}], "isError": True})


def acknowledgement(listen: Request) -> bytes:
    wanted = member(listen.params, "notifications")
    return notification(ACKNOWLEDGED, _meta={SUBSCRIPTION_KEY: listen.id}, notifications=wanted)


def notification(method: str, **params: Any) -> bytes:
    return encode(method=method, params=params)


def encode(**fields: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **fields}, separators=(",", ":")).encode() + b"\n"
