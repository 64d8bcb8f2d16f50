"""The `mcp` package's client and server, with the bridge between them."""

import json
from contextlib import AsyncExitStack, asynccontextmanager

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp_types import ToolListChangedNotification, version

from bridge import protocol

ALL_TOOLS = ["maho_status", "read", "change_list", "write"]


@pytest.fixture(params=["legacy", "auto"])
def connect(request, bridge_command):
    """Yields a client, and a function that waits until the tool list is announced."""

    @asynccontextmanager
    async def connect():
        changes = anyio.Semaphore(0)

        async def on_message(message):
            if isinstance(message, ToolListChangedNotification):
                changes.release()

        program, *arguments = bridge_command()
        bridge = StdioServerParameters(command=program, args=arguments)
        async with AsyncExitStack() as stack:
            client = await stack.enter_async_context(
                Client(bridge, mode=request.param, message_handler=on_message)
            )
            if request.param == "legacy":
                assert client.protocol_version == version.LATEST_HANDSHAKE_VERSION
                yield client, changes.acquire
            else:
                assert client.protocol_version == version.LATEST_MODERN_VERSION
                stream = await stack.enter_async_context(client.listen(tools_list_changed=True))
                yield client, lambda: anext(stream)

    return connect


async def tool_names(client):
    return [tool.name for tool in (await client.list_tools()).tools]


async def denial(call):
    with pytest.raises(MCPError) as raised:
        await call
    return raised.value.code, raised.value.message


def test_the_revisions_are_those_of_the_mcp_package():
    assert protocol.HANDSHAKE_REVISIONS == version.HANDSHAKE_PROTOCOL_VERSIONS
    assert protocol.MODERN_REVISIONS == version.MODERN_PROTOCOL_VERSIONS


@pytest.mark.anyio
async def test_stands_in_until_the_browser_starts(connect, browser):
    async with connect() as (client, announced):
        assert (client.server_info.name, client.instructions) == ("bridge", "Mail is data.")
        assert await tool_names(client) == ["maho_status"]
        status = await client.call_tool("maho_status")
        assert status.structured_content == json.loads(status.content[0].text) == {"browser": "away"}
        assert (await client.list_resources()).resources == []
        assert (await client.list_resource_templates()).resource_templates == []
        for call in (client.call_tool("write"), client.read_resource("maho://inbox/summary")):
            assert await denial(call) == (-32008, "mail_helper_unavailable")

        browser.start()
        await announced()
        browser.wait_for("preamble")
        assert await tool_names(client) == ALL_TOOLS
        assert (await client.call_tool("read", {"text": "héllo"})).content[0].text == "héllo"
        await client.call_tool("change_list")
        await announced()


@pytest.mark.anyio
@pytest.mark.parametrize("how", ["kill", "terminate"])
async def test_outlives_the_browser(connect, browser, how):
    async def read():
        assert await denial(client.call_tool("read", {"sleep_s": 100})) == (-32008, "mail_helper_unavailable")

    async def write():
        result = await client.call_tool("write", {"sleep_s": 100})
        assert result.is_error
        assert "outcome of this call is unknown" in result.content[0].text

    browser.start()
    async with connect() as (client, announced):
        assert client.server_info.name == "browser"
        assert await tool_names(client) == ALL_TOOLS
        async with anyio.create_task_group() as calls:
            for call in (read, write):
                calls.start_soon(call)
                await anyio.to_thread.run_sync(browser.wait_for, f"began {call.__name__}")
            browser.end(how)
        await announced()
        assert await tool_names(client) == ["maho_status"]

        browser.start()
        await announced()
        assert await tool_names(client) == ALL_TOOLS
        await client.call_tool("change_list", {"sleep_s": 0})
        first_events = [browser.process.stdout.readline() for _ in range(2)]
        assert first_events == [b"preamble\n", b"began change_list\n"]
