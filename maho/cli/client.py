"""Calling the running browser's tools, behind its gates, without the second that `mcp` takes to import."""

import json
import time
from http import HTTPStatus
from typing import Final, Protocol
from urllib.parse import quote

from bridge import protocol
from bridge.protocol import Json, member
from helper.api.limits import LIMITS
from maho import __version__
from maho.agents.identity import SHELL_CLIENT, STATUS_TOOL
from maho.agents.preamble import LAUNCH_WAIT_S, preamble
from maho.errors import MahoError, Refused
from maho.profile.login import Login, chosen_login
from maho.profile.paths import Profile
from maho.profile.sockets import connect, is_served

_ENVELOPE: Final = {
    protocol.REVISION_KEY: protocol.MODERN_REVISIONS[-1],
    "io.modelcontextprotocol/clientInfo": {"name": SHELL_CLIENT, "version": __version__},
    "io.modelcontextprotocol/clientCapabilities": {},
}
_STATUS_S: Final = 5
_READ_S: Final = 3 * LIMITS.wait_s
_START_POLL_S: Final = 0.2


class Away(MahoError):
    """Nothing was sent."""


class Unanswered(MahoError):
    def __init__(self, error: OSError | None, patience_s: float | None) -> None:
        if patience_s is None:
            text = "Maho closed before it answered. A change may have been made: check before trying again."
        elif isinstance(error, TimeoutError):
            text = f"Maho didn't answer within {patience_s} s. Quit it and open it again."
        else:
            text = "Maho closed before it answered. Try again once it is open."
        super().__init__(text)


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
    if launch:
        ensure_started(profile, login)
    return client_with(profile, login)


def client_with(profile: Profile, login: Login | None) -> Client:
    return HttpClient(login) if login else SocketClient(profile)


def ensure_started(profile: Profile, login: Login | None) -> None:
    """Starts the profile's browser unless it answers, and gives the helper time to start."""
    from maho.profile.launch import launch
    from maho.profile.settings import HTTP_PORT, Settings

    client = client_with(profile, login)
    deadline = time.monotonic() + LAUNCH_WAIT_S
    launched = False
    while time.monotonic() < deadline:
        try:
            if client.call(STATUS_TOOL["name"], {})["closed_gate"] != "mail_helper_starting":
                return
        except Away:
            if login and not login.is_for(Settings(profile.settings_file)[HTTP_PORT]):
                return  # Another Maho is meant.
            if not launched and not is_served(profile.agent_socket):
                launch(profile, "--headless")
                launched = True
        except MahoError:
            return  # The call that follows will meet the same, and say so.
        time.sleep(_START_POLL_S)


class SocketClient:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def call(self, tool: str, arguments: Json) -> Json:
        result = self._ask("tools/call", _patience_s(tool), name=tool, arguments=arguments)
        if result.get("isError"):
            raise MahoError(result["content"][0]["text"])
        fields = member(result, "structuredContent")
        for block in result["content"]:
            if block["type"] == "image":  # As REST gives it.
                fields["image"] = {"type": block["mimeType"], "base64": block["data"]}
        return fields

    def read(self, uri: str) -> Json:
        return dict(json.loads(self._ask("resources/read", _READ_S, uri=uri)["contents"][0]["text"]))

    def _ask(self, method: str, patience_s: float | None, **params: object) -> Json:
        request = protocol.encode(id=1, method=method, params={**params, "_meta": _ENVELOPE})
        reply = self._exchange(_bounded(request), patience_s)
        if error := member(reply, "error"):
            raise (GateClosed if error["code"] == protocol.DENIED else MahoError)(error["message"])
        return member(reply, "result")

    def _exchange(self, request: bytes, patience_s: float | None) -> Json:
        try:
            link = connect(self._profile.agent_socket)
        except OSError:
            raise Away("Maho isn't running. Open it, or add --launch.") from None
        link.settimeout(patience_s)
        try:
            with link, link.makefile("rb") as lines:
                # One name for every run, so that `send` may send what `draft` saved.
                link.sendall(preamble(None, None, 0, agent=SHELL_CLIENT) + request)
                for line in lines:
                    reply = protocol.decode(line) or {}
                    if "id" in reply and not protocol.is_shutting_down(reply):
                        return reply
        except OSError as error:
            raise Unanswered(error, patience_s) from None
        raise Unanswered(None, patience_s)


class HttpClient:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._is_maho = False

    def call(self, tool: str, arguments: Json) -> Json:
        body = _bounded(json.dumps(arguments).encode())
        return self._ask("POST", quote(tool, safe=""), _patience_s(tool), body)

    def read(self, uri: str) -> Json:
        return self._ask("GET", uri.removeprefix("maho://"), _READ_S)

    def _ask(self, method: str, path: str, patience_s: float | None, body: bytes | None = None) -> Json:
        # Slow to load, and the socket needs none of it.
        from bridge.endpoint import Endpoint, Exchange, NotSent

        endpoint = Endpoint(*self._login)
        try:
            if not self._is_maho:
                endpoint.require_maho()
                self._is_maho = True
            reply = Exchange(endpoint).run(method, f"/api/v1/{path}", body, timeout_s=patience_s)
        except NotSent as error:
            raise Away(unreachable(endpoint.url, error)) from None
        except OSError as error:
            raise Unanswered(error, patience_s) from None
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


def _patience_s(tool: str) -> float | None:
    """None for what may be a write, which takes as long as the browser gives the person."""
    if tool == STATUS_TOOL["name"]:
        return _STATUS_S
    from maho.agents.catalogue import TOOLS  # The bridge asks only for the status, and must load quickly.

    return _READ_S if tool in TOOLS and not TOOLS[tool].word else None


def _bounded(request: bytes) -> bytes:
    if len(request) > LIMITS.request_bytes:
        raise MahoError(f"A request can be {LIMITS.request_bytes:,} bytes at most. Send less in one call.")
    return request
