"""One way to call Maho over each transport, so that a test can run unchanged on all of them.

An adapter is an async context manager of `(maho, core, scopes)`. What it yields has:

    await tools()                 the names that discovery lists
    await call(tool, arguments)   the result; raises Denial or Failure
    await summary()               the inbox summary, likewise
"""

import json
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import partial

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from maho.agents.scopes import Scope
from maho.core import Core
from maho.errors import MahoError, Refused
from maho.profile.settings import (
    HTTP_ENABLED,
    HTTP_PORT,
    HTTP_RATE_PER_MINUTE,
    MAIL_ENABLED,
    READ_ALLOWED,
    Settings,
)
from tests.support.maho import PATIENCE_S, free_port, wait_for
from tests.support.shell import json_of_verb, logged_in_profile

SUMMARY = "maho://inbox/summary"


class Denial(Exception):
    """Its text is the reason code."""


class Failure(Exception):
    """Its text is the tool's message."""


async def denial(attempt):
    """The reason code, or None if the gates let it through."""
    try:
        await attempt
    except Denial as denied:
        return str(denied)
    except Failure:
        pass
    return None


def enable_http(profile):
    profile.create()
    settings = Settings(profile.settings_file)
    settings.set(HTTP_PORT, free_port())
    settings.set(HTTP_RATE_PER_MINUTE, 1_000_000)
    settings.set(HTTP_ENABLED, True)
    return url_of(settings)


def url_of(settings):
    return f"http://127.0.0.1:{settings[HTTP_PORT]}"


@contextmanager
def running_core(profile):
    enable_http(profile)
    core = Core(profile)
    core.start()
    try:
        yield core
    finally:
        core.stop()


def open_gates(core):
    core.settings.set(MAIL_ENABLED, True)
    core.settings.set(READ_ALLOWED, True)
    wait_for(lambda: core.supervisor.state == "ready", "the helper")


def http_client(core, secret=None):
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    # No TLS is spoken, and loading the system's certificates is slow.
    return httpx2.AsyncClient(
        base_url=url_of(core.settings), headers=headers, timeout=PATIENCE_S, trust_env=False, verify=False
    )


class McpCaller:
    def __init__(self, client):
        self.client = client

    async def tools(self):
        return {tool.name for tool in (await self.client.list_tools()).tools}

    async def call(self, tool, arguments):
        result = await self._through_gates(self.client.call_tool(tool, arguments))
        if result.is_error:
            raise Failure(result.content[0].text)
        return result.structured_content

    async def summary(self):
        return json.loads((await self._through_gates(self.client.read_resource(SUMMARY))).contents[0].text)

    async def _through_gates(self, request):
        try:
            return await request
        except MCPError as error:
            assert (error.code, error.data) == (-32008, None), error  # noqa: PT017
            raise Denial(error.message) from None


class RestCaller:
    def __init__(self, http):
        self.http = http

    async def tools(self):
        paths = self._result(await self.http.get("/api/v1/openapi.json"))["paths"]
        return {path.removeprefix("/api/v1/") for path, methods in paths.items() if "post" in methods}

    async def call(self, tool, arguments):
        return self._result(await self.http.post(f"/api/v1/{tool}", json=arguments))

    async def summary(self):
        return self._result(await self.http.get("/api/v1/inbox/summary"))

    def _result(self, response):
        body = response.json()
        if response.status_code == 403:
            assert list(body) == ["error"]
            raise Denial(body["error"])
        if response.status_code == 400:
            assert body["error"] == "failed"
            raise Failure(body["message"])
        assert response.status_code == 200, body
        return body


class ShellCaller:
    def __init__(self, profile):
        self.profile = profile

    async def tools(self):
        return {"maho_status", *(await self.call("maho_status", {}))["tools"]}

    async def call(self, tool, arguments):
        return await self._run("call", tool, json.dumps(arguments))

    async def summary(self):
        return await self._run("summary", "--json")

    async def _run(self, *line):
        try:
            return await anyio.to_thread.run_sync(json_of_verb, self.profile, *line)
        except Refused as refused:
            raise Denial(str(refused).partition(".")[0]) from None
        except MahoError as error:
            raise Failure(str(error)) from None


@asynccontextmanager
async def over_socket(maho, _core, scopes=tuple(Scope)):
    async with maho.agent("--scopes", ",".join(scopes)) as agent:
        yield McpCaller(agent.client)


@asynccontextmanager
async def over_http(_maho, core, scopes=tuple(Scope), *, mode, **limits):
    async with http_client(core, core.tokens.create("Test token", scopes, **limits)[1]) as http:
        transport = streamable_http_client(f"{url_of(core.settings)}/api/mcp", http_client=http)
        async with Client(transport, mode=mode) as client:
            yield McpCaller(client)


@asynccontextmanager
async def over_rest(_maho, core, scopes=tuple(Scope), **limits):
    async with http_client(core, core.tokens.create("Test token", scopes, **limits)[1]) as http:
        yield RestCaller(http)


@asynccontextmanager
async def over_shell_with_token(_maho, core, scopes=tuple(Scope)):
    yield ShellCaller(logged_in_profile(url_of(core.settings), core.tokens.create("Test token", scopes)[1]))


def over_shell(maho, core, scopes=None):
    """On the socket, `maho mail` has every scope. Only a token narrows it."""
    if scopes is None:
        return nullcontext(ShellCaller(maho.profile))
    return over_shell_with_token(maho, core, scopes)


WITH_TOKENS = {
    "http-2025": partial(over_http, mode="legacy"),
    "http-2026": partial(over_http, mode="2026-07-28"),
    "rest": over_rest,
}
TRANSPORTS = {"socket": over_socket, "cli": over_shell, "cli-token": over_shell_with_token, **WITH_TOKENS}
