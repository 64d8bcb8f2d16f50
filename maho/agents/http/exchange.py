"""What every route shares: reading a body, noticing that the client has gone, and refusing."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, Final, TypeVar

import anyio
import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ExceptionHandler

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from maho.agents.gates import Denied
from maho.agents.identity import OWN_FAULT
from maho.errors import MahoError

T = TypeVar("T")


class Refused(Exception):
    def __init__(
        self, status: int, error: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        self.response = JSONResponse({"error": error, "message": message}, status, headers)


async def read_body(request: Request, limit: int = LIMITS.request_bytes) -> bytes:
    body = bytearray()
    declared = int(request.headers.get("content-length", 0))
    if declared <= limit:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                break
    if max(declared, len(body)) > limit:
        raise Refused(413, "too_large", f"A request may hold {limit:,} bytes at most. Send less.")
    return bytes(body)


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body or b"{}", type=shape)
    except (ValueError, RecursionError) as error:
        raise Refused(400, "bad_request", f"The body is not the JSON object expected: {error}") from None


@contextmanager
def while_connected(request: Request) -> Iterator[anyio.CancelScope]:
    """Cancels the block when the client goes. With the body read, that is all there is left to receive."""
    with anyio.CancelScope() as scope:
        gone = asyncio.ensure_future(request.receive())
        gone.add_done_callback(lambda _: scope.cancel())
        try:
            yield scope
        finally:
            gone.cancel()


async def _reply_to(_: Request, error: Exception) -> Response:
    match error:
        case Refused():
            return error.response
        case Denied():
            return JSONResponse({"error": error.reason}, 403)
        case MailError() | MahoError():
            return Refused(400, "failed", str(error)).response
        case ClientDisconnect():
            return Response(status_code=400)
        case HTTPException(status_code=status):
            message = "Maho serves POST /api/mcp, and what GET /api/v1/openapi.json describes."
            return Refused(status, HTTPStatus(status).name.lower(), message, error.headers).response
    return Refused(500, "fault", OWN_FAULT).response


# Starlette goes on to log only what reaches the handler for Exception itself.
ERROR_REPLIES: Final[Mapping[Any, ExceptionHandler]] = dict.fromkeys(
    [Refused, Denied, MailError, MahoError, ClientDisconnect, HTTPException, Exception], _reply_to
)
