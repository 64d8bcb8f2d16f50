"""What the bridge answers in the browser's place while that is away."""

import json
from typing import NamedTuple

from bridge import protocol
from bridge.protocol import Json, Request

CAPABILITIES = {"tools": {"listChanged": True}, "resources": {"listChanged": True}}
UNCACHED = {"ttlMs": 0, "cacheScope": "private"}

OUTCOME_UNKNOWN = (
    "Maho closed before it answered, so the outcome of this call is unknown: it may have run. "
    "It was not repeated. Ask the person to open Maho, and check what happened before trying again."
)


class Offline(NamedTuple):
    server_info: Json
    instructions: str
    status_tool: Json
    status_result: Json


def answer(request: Request, offline: Offline) -> bytes:
    """The reply to a request that has changed nothing, and that `reject` has let through."""
    fields = _result_fields(request, offline)
    if fields is not None:
        stamp = {"_meta": {protocol.SERVER_INFO_KEY: offline.server_info}} if request.modern_revision else {}
        return protocol.result(request, fields | stamp)
    if request.method in ("tools/call", "resources/read"):
        return protocol.error(request.id, protocol.DENIED, "mail_helper_unavailable")
    return protocol.error(request.id, protocol.METHOD_NOT_FOUND, "Method not found")


def reject(request: Request) -> bytes | None:
    """The error for a request that the browser would refuse too, and that must not be replayed to it."""
    revision = request.modern_revision
    if revision and revision not in protocol.MODERN_REVISIONS:
        data = {"supported": protocol.MODERN_REVISIONS, "requested": str(revision)}
        return protocol.error(
            request.id, protocol.UNSUPPORTED_REVISION, "Unsupported protocol version", data=data
        )
    needed = {"protocolVersion", "capabilities", "clientInfo"}
    if request.method == "initialize" and not needed <= request.params.keys():
        return protocol.error(request.id, protocol.INVALID_PARAMS, "Invalid request parameters")
    return None


def outcome_unknown(request: Request) -> bytes:
    """The reply to a call that may have run. A denial would promise that nothing changed."""
    return protocol.failure(request, OUTCOME_UNKNOWN)


def _result_fields(request: Request, offline: Offline) -> Json | None:
    modern = bool(request.modern_revision)
    uncached = UNCACHED if modern else {}
    greeting = {"capabilities": CAPABILITIES, "instructions": offline.instructions}
    match request.method:
        case "initialize":
            wanted = request.params["protocolVersion"]
            agreed = wanted if wanted in protocol.HANDSHAKE_REVISIONS else protocol.HANDSHAKE_REVISIONS[-1]
            return {"protocolVersion": agreed, "serverInfo": offline.server_info, **greeting}
        case "server/discover" if modern:
            return {"supportedVersions": protocol.MODERN_REVISIONS, **greeting, **uncached}
        case "ping" if not modern:
            return {}
        case "tools/list":
            return {"tools": [offline.status_tool], **uncached}
        case "resources/list":
            return {"resources": [], **uncached}
        case "resources/templates/list":
            return {"resourceTemplates": [], **uncached}
        case "tools/call" if request.tool == offline.status_tool["name"]:
            text = {"type": "text", "text": json.dumps(offline.status_result, ensure_ascii=False)}
            return {"content": [text], "structuredContent": offline.status_result, "isError": False}
    return None
