"""`maho mcp` with a token, between a real client and the real server."""

from contextlib import AsyncExitStack, asynccontextmanager

import anyio
import pytest
from mcp import MCPError
from mcp_types import ToolListChangedNotification

from maho.agents.scopes import Scope
from maho.agents.tokens import Tokens
from maho.profile.login import Login, store_login
from maho.profile.settings import HTTP_ENABLED, HTTP_RATE_PER_MINUTE, READ_ALLOWED
from tests.support.maho import Maho, eventually, free_port, wait_for
from tests.support.shell import logged_in_profile
from tests.support.transports import enable_http, running_core, url_of

pytestmark = pytest.mark.anyio

ACCOUNT = {"email": "me@example.net", "imap": "imaps://127.0.0.1:1"}


@pytest.fixture(params=["legacy", "auto"])
def connect(request):
    """Yields an agent, and a function that follows announcements until a tool is listed, or isn't."""

    @asynccontextmanager
    async def connect(url, token):
        changes = anyio.Semaphore(0)

        async def on_message(message):
            if isinstance(message, ToolListChangedNotification):
                changes.release()

        async with AsyncExitStack() as stack:
            shell = Maho(logged_in_profile(url, token).name)
            agent = await stack.enter_async_context(
                shell.agent(mode=request.param, message_handler=on_message)
            )
            assert agent.client.server_capabilities.tools.list_changed
            announced = changes.acquire
            if request.param == "auto":
                stream = await stack.enter_async_context(agent.client.listen(tools_list_changed=True))
                announced = stream.__anext__

            async def until_announced(tool, *, listed):
                await announced()
                while (tool in await agent.tools()) != listed:
                    await announced()

            yield agent, until_announced

    return connect


@pytest.fixture
def core(maho):
    maho.open_gates()
    with running_core(maho.profile) as core:
        wait_for(lambda: core.supervisor.state == "ready", "the helper")
        yield core


async def test_a_client_lives_through_the_browser_quitting_and_starting(maho, connect):
    maho.open_gates()
    url = enable_http(maho.profile)
    _, token = Tokens(maho.profile.tokens_file).create("Agent", [Scope.ACCOUNTS_READ, Scope.ACCOUNTS_MANAGE])
    maho.start()
    async with connect(url, token) as (agent, until_announced):
        await agent.ready()
        assert "mail_search_emails" not in await agent.tools()
        maho.stop()
        with pytest.raises(MCPError, match="mail_helper_unavailable"):
            await agent("mail_add_account", **ACCOUNT)
        await until_announced("mail_list_accounts", listed=False)
        assert (await agent("maho_status"))["browser"] == "not running"
        maho.start()
        await until_announced("mail_list_accounts", listed=True)
        assert await agent("mail_list_accounts") == {"accounts": []}


async def test_changes_cancels_and_refusals(core, connect):
    token, secret = core.tokens.create("Agent", Scope)
    core.approvals.can_show = True

    async def prompts_are(count):
        async def counted():
            return len(core.approvals.queue) == count

        await eventually(counted, f"{count} prompts")

    async with connect(url_of(core.settings), secret) as (agent, until_announced):
        assert "mail_list_emails" in await agent.tools()
        assert "total_unread" in (await agent.client.read_resource("maho://inbox/summary")).contents[0].text
        with pytest.raises(MCPError, match="mail_tool_unknown"):
            await agent("no such\ntöol")
        core.settings.set(READ_ALLOWED, False)
        await until_announced("mail_list_emails", listed=False)

        async with anyio.create_task_group() as group:
            group.start_soon(agent.client.call_tool, "mail_add_account", ACCOUNT)
            await prompts_are(1)
            group.cancel_scope.cancel()
        await prompts_are(0)

        async def write_that_is_cut_off():
            assert "outcome of this call is unknown" in await agent.error("mail_add_account", **ACCOUNT)

        async with anyio.create_task_group() as group:
            group.start_soon(write_that_is_cut_off)
            await prompts_are(1)
            core.settings.set(HTTP_ENABLED, False)
        await until_announced("mail_flag", listed=False)
        core.settings.set(HTTP_ENABLED, True)
        await until_announced("mail_flag", listed=True)
        assert not core.approvals.queue

        core.settings.set(HTTP_RATE_PER_MINUTE, 1)
        await agent.client.call_tool("maho_status", {})
        assert "Try again in" in await agent.error("maho_status")
        core.tokens.revoke(token.id)
        assert "expired or revoked" in await agent.error("maho_status")


async def test_a_token_never_falls_back_to_the_socket(maho, core):
    store_login(maho.profile, Login(f"http://127.0.0.1:{free_port()}", "maho_pat_x"))
    async with maho.agent() as agent:
        assert await agent.tools() == {"maho_status"}
