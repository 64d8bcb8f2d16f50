"""Whatever ends a call over HTTP closes its prompt, and nothing runs."""

import asyncio
import json
import socket
import time

import httpx2
import pytest
from mcp.client.subscriptions import ToolsListChanged

from helper.api.reads import ListAccounts
from maho.agents.scopes import Scope
from maho.profile.settings import HTTP_ENABLED, HTTP_PORT, HTTP_RATE_PER_MINUTE, READ_ALLOWED
from tests.support.maho import eventually
from tests.support.transports import WITH_TOKENS, denial, http_client, open_gates

pytestmark = pytest.mark.anyio

ACCOUNT = {"email": "me@example.net", "imap": "imaps://127.0.0.1:1", "smtp": "smtps://127.0.0.1:1"}
OLD, NEW = "2025-11-25", "2026-07-28"


def rpc(era, method, params, **envelope):
    headers = {"mcp-protocol-version": era}
    if era == NEW:
        headers |= {"mcp-method": method, "mcp-name": params.get("name", "")}
        meta = {"protocolVersion": era, "clientCapabilities": {}}
        params = params | {"_meta": {f"io.modelcontextprotocol/{key}": v for key, v in meta.items()}}
    message = {"jsonrpc": "2.0", "method": method, "params": params, **envelope}
    return {"url": "/api/mcp", "headers": headers, "json": message}


def write(era):
    if era == "rest":
        return {"url": "/api/v1/mail_add_account", "json": ACCOUNT}
    return rpc(era, "tools/call", {"name": "mail_add_account", "arguments": ACCOUNT}, id=7)


def cancel(era, request_id=7):
    return rpc(era, "notifications/cancelled", {"requestId": request_id})


async def until(holds):
    async def attempt():
        return holds()

    return await eventually(attempt)


@pytest.fixture(autouse=True)
def person(core):
    open_gates(core)
    core.approvals.can_show = True


async def prompt_of(core):
    return (await until(lambda: core.approvals.queue))[0]


async def accounts_after_approving(core, prompt):
    async def approve():
        core.approvals.approve(prompt, prompt.word)
        while core.dispatcher._running:
            await asyncio.sleep(0.01)
        return (await core.supervisor.helper.ask(ListAccounts())).accounts

    return await asyncio.wrap_future(core.submit(approve()))


async def assert_never_runs(core, prompt):
    await until(lambda: not core.approvals.queue)
    assert prompt.deadline > time.monotonic()
    assert await accounts_after_approving(core, prompt) == []


async def test_a_write_whose_client_disconnects_never_runs(core, http):
    for era in (OLD, NEW, "rest"):
        request = http.build_request("POST", **write(era))
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        with socket.create_connection(("127.0.0.1", core.settings[HTTP_PORT])) as link:
            link.sendall(f"POST {request.url.path} HTTP/1.1\r\n{head}\r\n".encode() + request.content)
            prompt = await prompt_of(core)
        await assert_never_runs(core, prompt)
    assert [entry.outcome for entry in core.activity.latest(10)] == ["cancelled"] * 3


async def test_a_cancelled_write_never_runs_though_its_stream_stays_open(core, http):
    for era in (OLD, NEW):
        core.settings.set(HTTP_RATE_PER_MINUTE, 100)
        call = asyncio.create_task(http.post(**write(era)))
        prompt = await prompt_of(core)
        core.settings.set(HTTP_RATE_PER_MINUTE, 1)  # An empty bucket stops no cancel.
        assert (await http.post(**cancel(era))).status_code == 202
        assert json.loads((await call).content)["error"]["code"] == -32800
        await assert_never_runs(core, prompt)


async def test_a_cancel_that_overtakes_its_write_still_stops_it(core, http, monkeypatch):
    monkeypatch.setattr("maho.agents.http.cancels._OVERTAKE_S", 3600)
    await http.post(**cancel(OLD))
    assert (await http.post(**write(OLD))).json()["error"]["code"] == -32800
    assert core.activity.latest(10) == []


async def test_a_cancel_reaches_only_its_own_token_and_id(core, http):
    call = asyncio.create_task(http.post(**write(OLD)))
    prompt = await prompt_of(core)
    assert prompt.caller == "Test token"
    async with http_client(core, core.tokens.create("Other", Scope)[1]) as other:
        await other.post(**cancel(OLD))
    await http.post(**cancel(OLD, 8))
    (account,) = await accounts_after_approving(core, prompt)
    assert (await call).json()["result"]["structuredContent"]["account_id"] == account.id


async def test_an_sdk_client_that_gives_up_takes_its_write_along(maho, core):
    for connect in WITH_TOKENS.values():
        async with connect(maho, core) as caller:
            call = asyncio.create_task(caller.call("mail_add_account", ACCOUNT))
            prompt = await prompt_of(core)
            call.cancel()
            await assert_never_runs(core, prompt)


async def test_turning_http_off_closes_its_prompts(core, http):
    call = asyncio.create_task(http.post(**write(OLD)))
    prompt = await prompt_of(core)
    core.settings.set(HTTP_ENABLED, False)
    with pytest.raises(httpx2.TransportError):
        await call
    await assert_never_runs(core, prompt)


async def start_a_read_and_a_write(core, caller):
    calls = asyncio.gather(
        denial(caller.call("mail_extract_otp", {"wait_s": 50})),
        denial(caller.call("mail_add_account", ACCOUNT)),
    )
    await until(lambda: core.dispatcher._running.total() == 2)
    return calls, await prompt_of(core)


@pytest.mark.parametrize("where", ["window", "command"])
async def test_revoking_ends_reads_and_prompts(maho, core, where):
    for connect in WITH_TOKENS.values():
        async with connect(maho, core) as caller:
            calls, prompt = await start_a_read_and_a_write(core, caller)
            (token,) = core.tokens.all()
            if where == "window":
                core.tokens.revoke(token.id)
            else:
                maho.run("token", "revoke", token.id)
            assert core.tokens.all() == []
            assert await calls == ["mail_tool_unknown"] * 2
            await assert_never_runs(core, prompt)


async def test_expiry_ends_reads_and_prompts(maho, core, monkeypatch):
    monkeypatch.setattr("maho.agents.token_upkeep._SYNC_EVERY_S", 0.05)
    now = time.time
    async with WITH_TOKENS["rest"](maho, core, expires=int(now()) + 3600) as caller:
        calls, prompt = await start_a_read_and_a_write(core, caller)
        monkeypatch.setattr(time, "time", lambda: now() + 3600)
        assert await calls == ["mail_tool_unknown"] * 2
        await assert_never_runs(core, prompt)


async def test_a_subscription_hears_of_changes_and_ends_with_its_token(maho, core):
    async with (
        WITH_TOKENS["http-2026"](maho, core) as caller,
        caller.client.listen(tools_list_changed=True) as events,
    ):
        core.settings.set(READ_ALLOWED, False)
        assert await anext(events) == ToolsListChanged()
        core.tokens.revoke(core.tokens.all()[0].id)
        assert [event async for event in events] == [ToolsListChanged()]
