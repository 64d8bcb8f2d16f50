"""Keeps the HTTP port open or closed, as the settings say. It loads the server only when that is wanted."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Final

from maho.agents.dispatch import Dispatcher
from maho.agents.loading import load
from maho.agents.logins import Logins
from maho.agents.tokens import Tokens
from maho.profile.settings import HTTP_ENABLED, HTTP_PORT, Settings

_RETRY_S: Final = 2
_NO_IPV6: Final = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT, errno.EPROTONOSUPPORT)


class HttpService:
    def __init__(
        self,
        settings: Settings,
        dispatcher: Dispatcher,
        tokens: Tokens,
        logins: Logins,
        on_problem_changed: Callable[[], None],
    ) -> None:
        # Why the port is closed although HTTP is on.
        self.problem: str | None = None
        self._settings = settings
        self._dispatcher = dispatcher
        self._tokens = tokens
        self._logins = logins
        self._on_problem_changed = on_problem_changed

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._follow_settings())
        await asyncio.sleep(0)  # Its first step opens the port.
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def _follow_settings(self) -> None:
        while True:
            port = self._wanted_port()
            with ExitStack() as opened:
                try:
                    sockets = _listen(port, opened) if port else []
                except OSError as error:
                    opened.close()
                    self._report(
                        f"Can't listen on port {port}: {os.strerror(error.errno or 0)}."
                        f" Choose another in {HTTP_PORT.place}."
                    )
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_RETRY_S):
                            await self._until_unwanted(port)
                else:
                    self._report(None)
                    await (self._serve(sockets, port) if port else self._until_unwanted(port))

    async def _serve(self, sockets: list[socket.socket], port: int) -> None:
        await load("maho.agents.http.server")
        from maho.agents.http.server import serving

        async with serving(sockets, self._settings, self._dispatcher, self._tokens, self._logins):
            await self._until_unwanted(port)

    def _wanted_port(self) -> int | None:
        return self._settings[HTTP_PORT] if self._settings[HTTP_ENABLED] else None

    async def _until_unwanted(self, port: int | None) -> None:
        await self._dispatcher.guard.until(lambda: self._wanted_port() != port)

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            self.problem = problem
            self._on_problem_changed()


def _listen(port: int, opened: ExitStack) -> list[socket.socket]:
    """`localhost` is two addresses. Whoever held the other one would be sent the tokens."""
    sockets = [opened.enter_context(socket.create_server(("127.0.0.1", port)))]
    try:
        sockets.append(opened.enter_context(socket.create_server(("::1", port), family=socket.AF_INET6)))
    except OSError as error:
        if error.errno not in _NO_IPV6:
            raise
    for listener in sockets:
        # Connections inherit it. Without it, each reply waits 40 ms between its head and its body.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sockets
