"""The routes, served by uvicorn on the core's loop."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Route

from maho.agents.dispatch import Dispatcher
from maho.agents.http.admission import Admission, LoopbackOnly
from maho.agents.http.exchange import ERROR_REPLIES
from maho.agents.http.login import login_routes
from maho.agents.http.mcp_endpoint import McpEndpoint
from maho.agents.http.rest import rest_routes
from maho.agents.logins import Logins
from maho.agents.tokens import Tokens
from maho.profile.settings import Settings

# Longer than clients keep an idle connection, so that none sends a call into one that is closing.
_KEEP_ALIVE_S: Final = 120


@asynccontextmanager
async def serving(
    sockets: list[socket.socket], settings: Settings, dispatcher: Dispatcher, tokens: Tokens, logins: Logins
) -> AsyncIterator[None]:
    admission = Admission(tokens, settings)
    mcp = McpEndpoint(dispatcher, admission)
    app = Starlette(
        routes=[
            Route("/api/mcp", mcp, methods=["POST"]),
            *rest_routes(dispatcher, admission),
            *login_routes(logins, tokens, admission),
        ],
        middleware=[Middleware(LoopbackOnly)],
        exception_handlers=ERROR_REPLIES,
    )
    app.router.redirect_slashes = False
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_S,
    )
    # Not `serve()`, which takes the process's signals and wakes ten times a second to look for them.
    server = uvicorn.Server(config)
    config.load()
    server.lifespan = config.lifespan_class(config)
    async with mcp.running():
        await server.startup(sockets)
        try:
            yield
        finally:
            await _hang_up(server, sockets)


async def _hang_up(server: uvicorn.Server, sockets: list[socket.socket]) -> None:
    """Each call in flight then ends as if its client had gone."""
    # asyncio leaks a connection whose server closes in the middle of accepting it.
    for listening in sockets:
        asyncio.get_running_loop().remove_reader(listening)
    await asyncio.sleep(0)
    for listener in server.servers:
        listener.close()
    state = server.server_state
    await asyncio.sleep(0)  # The last one accepted joins the rest.
    while state.connections or state.tasks:
        for connection in list(state.connections):
            connection.transport.abort()
        await asyncio.sleep(0.01)
