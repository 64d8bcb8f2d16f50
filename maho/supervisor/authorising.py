"""The person's part of OAuth: sending them to the issuer, and waiting on loopback for them to come back."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from hmac import compare_digest
from typing import Final, Protocol
from urllib.parse import parse_qsl, urlsplit

from helper.api.frames import R_co, Request
from helper.api.limits import LIMITS
from helper.api.oauth import BeginOAuth, Client, FinishOAuth
from helper.api.setup import Secret
from maho.errors import MahoError

_HEAD: Final = (
    "HTTP/1.1 {}\r\nContent-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n"
    "Connection: close\r\n\r\n"
)
_WELCOME: Final = _HEAD.format("200 OK") + "You can close this page and go back to Maho.\n"
_STRANGER: Final = _HEAD.format("400 Bad Request") + "This is not the sign-in that Maho is waiting for.\n"


class Ask(Protocol):
    def __call__(self, request: Request[R_co], /) -> Awaitable[R_co]: ...


async def authorise(ask: Ask, client: Client, email: str, show: Callable[[str], object]) -> Secret:
    """`show` gets the address to open in a browser. Returns the grant."""
    name, door = client.issuer.name, _Door()
    try:
        listener = await asyncio.start_server(door.answer, "127.0.0.1", 0)
    except OSError as error:
        raise MahoError(f"Can't listen on this computer for {name}'s answer: {error.strerror}.") from None
    with closing(listener), closing(door):
        redirect_uri = f"http://{client.issuer.redirect_host}:{listener.sockets[0].getsockname()[1]}"
        invitation = await ask(BeginOAuth(client, email, redirect_uri))
        door.state = invitation.state
        show(invitation.url)
        try:
            async with asyncio.timeout(LIMITS.oauth_wait_s):
                said = await door.redirect
        except TimeoutError:
            raise MahoError(f"The sign-in with {name} wasn't finished in time. Try again.") from None
    if "code" not in said:
        why = said["error"] if re.fullmatch(r"[a-z_]{1,40}", said.get("error", "")) else "no reason given"
        raise MahoError(f"{name} didn't let Maho in ({why}). Try again, and allow access to your mail.")
    return (await ask(FinishOAuth(client, redirect_uri, Secret(said["code"]), invitation.verifier))).grant


class _Door:
    """Any page or program can knock. Only the redirect that bears the state counts, or ends the wait."""

    def __init__(self) -> None:
        self.state = ""
        self.redirect: asyncio.Future[dict[str, str]] = asyncio.get_running_loop().create_future()
        # Browsers open spare connections, and leave them silent.
        self._callers: set[asyncio.StreamWriter] = set()

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._callers.add(writer)
        with closing(writer), suppress(OSError, ValueError, EOFError, asyncio.LimitOverrunError):
            _method, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split(" ", 2)
            said = dict(parse_qsl(urlsplit(target).query))
            ours = "state" in said and compare_digest(said["state"].encode(), self.state.encode())
            writer.write((_WELCOME if ours else _STRANGER).encode())
            if ours and not self.redirect.done():
                self.redirect.set_result(said)
        self._callers.discard(writer)

    def close(self) -> None:
        for writer in self._callers:
            writer.close()
