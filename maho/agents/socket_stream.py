"""A socket as the SDK's stream of messages, in both directions.

The SDK's stdio transport would serve, but hands every message to another task, which adds a tenth to a
quick call.
"""

import asyncio
from contextlib import suppress
from typing import Self

from mcp import types
from mcp.server._malformed import check_request_id, error_reply
from mcp.shared.message import SessionMessage
from pydantic import ValidationError


class SocketStream:
    """`unread` is a line already taken from `reader`. Whoever opened the socket closes it."""

    def __init__(self, unread: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._unread = unread
        self._reader = reader
        self._writer = writer

    async def receive(self) -> SessionMessage:
        while line := await self._next_line():
            try:
                message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
                check_request_id(message, line)
            except ValidationError as error:
                if refusal := error_reply(line.decode(errors="replace"), error):
                    await self.send(SessionMessage(refusal))
                await asyncio.sleep(0)  # Or a flood of such lines would keep the loop to itself.
            else:
                return SessionMessage(message)
        raise StopAsyncIteration

    async def send(self, item: SessionMessage) -> None:
        if not self._writer.is_closing():
            line = item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
            self._writer.write(line.encode())
            with suppress(ConnectionError):
                await self._writer.drain()

    async def aclose(self) -> None: ...

    def __aiter__(self) -> Self:
        return self

    __anext__ = receive

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None: ...

    async def _next_line(self) -> bytes:
        line, self._unread = self._unread, b""
        try:
            return line or await self._reader.readline()
        except (ValueError, ConnectionError):  # A line past the limit ends the connection.
            return b""
