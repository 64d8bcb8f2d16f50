"""MCP on the local socket: newline-delimited JSON-RPC, in either protocol era."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress

import msgspec
from mcp import types
from mcp.server import NotificationOptions
from mcp.server.runner import serve_dual_era_loop

from bridge.protocol import decode
from maho.agents import preamble
from maho.agents.callers import Caller
from maho.agents.dispatch import Dispatcher
from maho.agents.list_changes import Context, notify_sessions
from maho.agents.mcp_server import build_server, named
from maho.agents.scopes import Scope, scopes_named
from maho.agents.socket_stream import SocketStream
from maho.errors import MahoError
from maho.supervisor.states import State

log = logging.getLogger(__name__)


class _Terms(msgspec.Struct, forbid_unknown_fields=True):
    scopes: tuple[str, ...] | None = None
    accounts: tuple[str, ...] | None = None
    hold_until: float = 0
    agent: str = ""


async def serve_agent(
    dispatcher: Dispatcher, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    try:
        terms, unread = _terms(await reader.readline())
        scopes = frozenset(Scope) if terms.scopes is None else scopes_named(terms.scopes)
    except (ValueError, MahoError):
        log.warning("Closed a connection whose first line is too long or has bad terms")
        return
    caller = Caller(f"socket:{terms.agent or secrets.token_hex(16)}", scopes, terms.accounts)
    await _hold_for_helper(dispatcher, min(terms.hold_until - time.time(), preamble.LAUNCH_WAIT_S))

    # Clients of the handshake era hear of changes once initialised; later ones subscribe.
    handshake: list[Context] = []

    async def on_initialized(context: Context, _: types.NotificationParams) -> None:
        handshake[:] = [context]
        dispatcher.presence.heard_from(named(caller, context))

    server = build_server(dispatcher, lambda _: caller)
    server.add_notification_handler("notifications/initialized", types.NotificationParams, on_initialized)
    options = server.create_initialization_options(
        NotificationOptions(tools_changed=True, resources_changed=True)
    )

    stream = SocketStream(unread, reader, writer)
    announcer = asyncio.create_task(notify_sessions(dispatcher.guard, caller, handshake))
    try:
        with dispatcher.presence.connection(caller):
            await serve_dual_era_loop(server, stream, stream, lifespan_state=None, init_options=options)
    finally:
        announcer.cancel()


def _terms(first_line: bytes) -> tuple[_Terms, bytes]:
    """The connection's terms, and what is left of the line for MCP. Terms that don't decode raise."""
    message = decode(first_line) or {}
    if message.get("method") == preamble.METHOD:
        return msgspec.convert(message.get("params"), _Terms), b""
    return _Terms(), first_line


async def _hold_for_helper(dispatcher: Dispatcher, seconds: float) -> None:
    def settled() -> bool:
        now = dispatcher.guard.conditions
        return not now.mail_enabled or now.helper in (State.READY, State.FAILED)

    if seconds > 0:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await dispatcher.guard.until(settled)
