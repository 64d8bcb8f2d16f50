"""Calling the running browser's tools, behind its gates, without the second that `mcp` takes to import."""

import json
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Final, Protocol
from urllib.parse import quote

from bridge import protocol
from bridge.protocol import Json, member
from helper.api.limits import LIMITS
from maho import __version__
from maho.agents.identity import STATUS_TOOL
from maho.agents.preamble import LAUNCH_WAIT_S, preamble
from maho.errors import MahoError, Refused
from maho.profile.login import Login, chosen_login
from maho.profile.paths import Profile
from maho.profile.sockets import connect, is_served

_NAME: Final = "maho mail"
_ENVELOPE: Final = {
    protocol.REVISION_KEY: protocol.MODERN_REVISIONS[-1],
    "io.modelcontextprotocol/clientInfo": {"name": _NAME, "version": __version__},
    "io.modelcontextprotocol/clientCapabilities": {},
}
_CUT_OFF: Final = "Maho closed before it answered. A change may have been made: check before trying again."
_START_POLL_S: Final = 0.2


class Away(MahoError):
    """Nothing was sent."""


class GateClosed(Refused):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class RateLimited(MahoError):
    def __init__(self, message: str, retry_after_s: int) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class Client(Protocol):
    def call(self, tool: str, arguments: Json) -> Json: ...

    def read(self, uri: str) -> Json: ...


def client_for(profile: Profile, *, launch: bool = False) -> Client:
    login = chosen_login(profile)
    client = HttpClient(login) if login else SocketClient(profile)
    if launch:
        ensure_started(profile, client)
    return client


def ensure_started(profile: Profile, client: Client) -> None:
    """Starts the profile's browser unless some Maho answers, and gives the helper time to start."""
    deadline = time.monotonic() + LAUNCH_WAIT_S
    launched = False
    while time.monotonic() < deadline:
        try:
            if client.call(STATUS_TOOL["name"], {})["closed_gate"] != "mail_helper_starting":
                return
        except Away:
            if not launched and not is_served(profile.agent_socket):
                from maho.profile.launch import launch

                launch(profile, "--headless")
                launched = True
        except MahoError:
            return  # The call that follows will meet the same, and say so.
        time.sleep(_START_POLL_S)


class SocketClient:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def call(self, tool: str, arguments: Json) -> Json:
        result = self._ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise MahoError(result["content"][0]["text"])
        fields = member(result, "structuredContent")
        for block in result["content"]:
            if block["type"] == "image":  # As REST gives it.
                fields["image"] = {"type": block["mimeType"], "base64": block["data"]}
        return fields

    def read(self, uri: str) -> Json:
        return dict(json.loads(self._ask("resources/read", uri=uri)["contents"][0]["text"]))

    def _ask(self, method: str, **params: object) -> Json:
        request = protocol.encode(id=1, method=method, params={**params, "_meta": _ENVELOPE})
        reply = self._exchange(_bounded(request))
        if error := member(reply, "error"):
            raise (GateClosed if error["code"] == protocol.DENIED else MahoError)(error["message"])
        return member(reply, "result")

    def _exchange(self, request: bytes) -> Json:
        try:
            link = connect(self._profile.agent_socket)
        except OSError:
            raise Away("Maho isn't running. Open it, or add --launch.") from None
        with suppress(OSError), link, link.makefile("rb") as lines:
            # One name for every run, so that `send` may send what `draft` saved.
            link.sendall(preamble(None, None, 0, agent=_NAME) + request)
            for line in lines:
                reply = protocol.decode(line) or {}
                if "id" in reply and not protocol.is_shutting_down(reply):
                    return reply
        raise MahoError(_CUT_OFF)


class HttpClient:
    def __init__(self, login: Login) -> None:
        self._login = login

    def call(self, tool: str, arguments: Json) -> Json:
        return self._ask(
            "POST", quote(tool, safe="", errors="replace"), _bounded(json.dumps(arguments).encode())
        )

    def read(self, uri: str) -> Json:
        return self._ask("GET", uri.removeprefix("maho://"))

    def _ask(self, method: str, path: str, body: bytes | None = None) -> Json:
        from bridge.endpoint import (
            Endpoint,
            Exchange,
            NotSent,
        )  # Slow to load, and the socket needs none of it.

        try:
            reply = Exchange(Endpoint(*self._login)).run(method, f"/api/v1/{path}", body)
        except NotSent as error:
            raise Away(unreachable(self._login.url, error)) from None
        except OSError:
            raise MahoError(_CUT_OFF) from None
        if reply.status == HTTPStatus.OK and reply.body:
            return reply.body
        if reply.status == HTTPStatus.FORBIDDEN and str(reply.body.get("error")).startswith("mail_"):
            raise GateClosed(reply.body["error"])
        if reply.status == HTTPStatus.UNAUTHORIZED:
            raise Refused(reply.problem)
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise RateLimited(reply.problem, reply.retry_after_s)
        raise MahoError(reply.problem)


def unreachable(url: str, error: OSError | None = None) -> str:
    cause = f" ({error})" if error else ""
    return f"No Maho answers at {url}{cause}. Open it, and turn on HTTP in Settings > Agents."


def _bounded(request: bytes) -> bytes:
    if len(request) > LIMITS.request_bytes:
        raise MahoError(f"A request can be {LIMITS.request_bytes:,} bytes at most. Send less in one call.")
    return request
