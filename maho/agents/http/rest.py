"""The REST twin: a tool's arguments in, its result out, as plain JSON."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from maho.agents.catalogue import RESOURCES, TOOLS
from maho.agents.dispatch import Dispatcher
from maho.agents.http.admission import Admission
from maho.agents.http.exchange import decode, read_body, while_connected
from maho.agents.http.openapi import BASE, describe, path_of


def rest_routes(dispatcher: Dispatcher, admission: Admission) -> list[Route]:
    async def call(request: Request) -> Response:
        caller = admission.admit(request)
        arguments = decode(await read_body(request), dict[str, Any])
        with while_connected(request):
            return _json(await dispatcher.call(caller, request.path_params["tool"], arguments))
        raise ClientDisconnect

    def reader(uri: str) -> Callable[[Request], Awaitable[Response]]:
        async def read(request: Request) -> Response:
            return _json(await dispatcher.read(admission.admit(request), uri))

        return read

    async def openapi(request: Request) -> Response:
        """Without a token, the whole catalogue: it is the same in every Maho, and in the docs."""
        if "authorization" not in request.headers:
            return JSONResponse(describe(TOOLS.values(), RESOURCES.values()))
        caller = admission.admit(request)
        guard = dispatcher.guard
        return JSONResponse(describe(guard.tools_for(caller), guard.resources_for(caller)))

    return [
        Route(f"{BASE}/openapi.json", openapi),
        *(Route(path_of(resource), reader(uri)) for uri, resource in RESOURCES.items()),
        Route(f"{BASE}/{{tool}}", call, methods=["POST"]),
    ]


def _json(result: bytes) -> Response:
    return Response(result, media_type="application/json", headers={"Cache-Control": "no-store"})
