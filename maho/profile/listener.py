"""Unix sockets that serve this user alone."""

import asyncio
import logging
import os
import socket
import struct
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from helper.api.limits import LIMITS

log = logging.getLogger(__name__)

Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


def peer_uid(link: socket.socket) -> int:
    if sys.platform == "linux":
        credentials = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)  # struct ucred
    else:
        credentials = link.getsockopt(0, 1, 76)  # SOL_LOCAL, LOCAL_PEERCRED: struct xucred
    uid: int = struct.unpack_from("II", credentials)[1]  # The second field of both.
    return uid


@asynccontextmanager
async def listening(path: Path, handler: Handler) -> AsyncIterator[None]:
    connections: set[asyncio.Task[None]] = set()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            if peer_uid(writer.get_extra_info("socket")) == os.getuid():
                await handler(reader, writer)
            else:
                log.warning("Refused a connection from another user")

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(serve(reader, writer))
        connections.add(task)
        task.add_done_callback(connections.discard)

    server = await asyncio.start_unix_server(accept, path, limit=LIMITS.request_bytes)
    try:
        path.chmod(0o600)
        yield
    finally:
        server.close()
        path.unlink(missing_ok=True)
        for task in connections:
            task.cancel()
        await asyncio.gather(*connections, return_exceptions=True)
