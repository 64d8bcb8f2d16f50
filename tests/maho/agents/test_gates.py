import itertools
import json
import os
import signal
import socket
from contextlib import suppress
from functools import partial

import anyio
import pytest

from helper.api.limits import LIMITS
from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS
from maho.agents.gates import Conditions, closed_gate
from maho.agents.scopes import Scope
from maho.profile import listener
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY
from maho.profile.sockets import connect
from maho.supervisor.states import State
from tests.support.maho import eventually, wait_for
from tests.support.mails import mail, write_maildir
from tests.support.transports import TRANSPORTS, denial, open_gates, running_core

pytestmark = pytest.mark.anyio

ANY = object()
MARK = "marked-argument-7f3a"
# Saving attachments is a write that needs read consent too.
NEED_CONSENT = {name for name, tool in TOOLS.items() if not tool.word} | {"mail_save_attachment"}

# The contract's table. The first row that fits decides.
GATES = [
    # in scope, Mail, helper, policy, consent
    (False, ANY, ANY, ANY, ANY, "mail_tool_unknown"),
    (True, False, ANY, ANY, ANY, "mail_feature_disabled"),
    (True, True, "starting", ANY, ANY, "mail_helper_starting"),
    (True, True, "draining", ANY, ANY, "mail_helper_unavailable"),
    (True, True, "stopped", ANY, ANY, "mail_helper_unavailable"),
    (True, True, "failed", ANY, ANY, "mail_helper_unavailable"),
    (True, True, "ready", "deny", ANY, "mail_global_policy_denied"),
    (True, True, "ready", "allow", False, "mail_read_consent_required"),
    (True, True, "ready", "allow", True, None),
]


def expected(*facts):
    return next(
        reason
        for *row, reason in GATES
        if all(cell in (ANY, fact) for cell, fact in zip(row, facts, strict=True))
    )


@pytest.fixture
def core(maho):
    with running_core(maho.profile) as core:
        yield core


@pytest.fixture(params=TRANSPORTS)
def connect_with(request, maho, core):
    return partial(TRANSPORTS[request.param], maho, core)


@pytest.mark.parametrize("tool", TOOLS)
def test_the_gate_function_follows_the_table(tool):
    both = (True, False)
    for in_scope, enabled, state, policy, consent in itertools.product(
        both, both, State, ("allow", "deny"), both
    ):
        caller = Caller("test", frozenset([TOOLS[tool].scope] if in_scope else []))
        now = Conditions(enabled, state, policy == "deny", consent)
        reason = expected(in_scope, enabled, state, policy, consent or tool not in NEED_CONSENT)
        assert closed_gate(TOOLS[tool], caller, now) == reason


@pytest.mark.parametrize("helper", ["ready", "starting", "failed"])
async def test_discovery_and_calls_follow_the_table(maho, core, connect_with, helper, monkeypatch):
    if helper == "starting":
        os.mkfifo(maho.profile.log_file)  # The helper blocks on opening its log.
        # Or it would be replaced halfway through the table.
        monkeypatch.setattr("maho.supervisor.supervisor.LIMITS", LIMITS._replace(helper_silence_s=600))
    if helper == "failed":
        maho.profile.mail_directory.mkdir()
        (maho.profile.mail_directory / "accounts.db").write_text("not a database " * 100)

    narrow = [Scope.ACCOUNTS_READ]
    async with connect_with() as agent, connect_with(narrow) as outsider:
        for enabled in (False, True):
            core.settings.set(MAIL_ENABLED, enabled)
            if enabled:
                wait_for(lambda: core.supervisor.state == helper, helper)
            for policy, consent in itertools.product(("allow", "deny"), (True, False)):
                core.settings.set(TOOL_POLICY, policy)
                core.settings.set(READ_ALLOWED, consent)
                for caller, scopes in ((agent, list(Scope)), (outsider, narrow)):
                    reasons = {
                        name: expected(
                            tool.scope in scopes, enabled, helper, policy, consent or name not in NEED_CONSENT
                        )
                        for name, tool in TOOLS.items()
                    }
                    assert await caller.tools() == {"maho_status", *(t for t in TOOLS if not reasons[t])}
                    status = await caller.call("maho_status", {})
                    assert status["closed_gate"] == reasons["mail_list_accounts"]
                    # The arguments are bad, so a denial also shows that gates come before validation.
                    assert {t: await denial(caller.call(t, {"nonsense": 1})) for t in TOOLS} == reasons
                    assert await denial(caller.call("mail_made_up", {})) == "mail_tool_unknown"
                    assert await denial(caller.summary()) == reasons["mail_list_emails"]


async def test_a_write_needs_its_approval(core, connect_with):
    open_gates(core)
    core.settings.set(READ_ALLOWED, False)
    account = {"email": "me@example.net", "imap": "imaps://127.0.0.1:1", "smtp": "smtps://127.0.0.1:1"}
    answers = [core.approvals.reject, lambda prompt: core.approvals.approve(prompt, "add")]
    core.approvals.listeners.append(lambda: core.approvals.queue and answers.pop(0)(core.approvals.queue[0]))
    async with connect_with() as agent:
        assert await denial(agent.call("mail_add_account", account)) == "mail_typed_approval_required"
        core.approvals.can_show = True
        assert await denial(agent.call("mail_add_account", account)) == "mail_typed_approval_denied"
        added = await agent.call("mail_add_account", account)
        core.settings.set(READ_ALLOWED, True)
        accounts = (await agent.call("mail_list_accounts", {}))["accounts"]
    assert [row["id"] for row in accounts] == [added["account_id"]]


@pytest.mark.parametrize(
    ("setting", "closed", "reason"),
    [
        (READ_ALLOWED, False, "mail_read_consent_required"),
        (TOOL_POLICY, "deny", "mail_global_policy_denied"),
        (MAIL_ENABLED, False, "mail_feature_disabled"),
    ],
)
async def test_closing_a_gate_ends_a_slow_read_with_no_data(core, connect_with, setting, closed, reason):
    open_gates(core)
    async with connect_with() as agent:
        helper = core.supervisor.helper._process
        # Stopped, the helper can't be what ends the read.
        os.kill(helper.pid, signal.SIGSTOP)

        async def read():
            assert await denial(agent.call("mail_extract_otp", {"wait_s": 50})) == reason

        async def in_flight():
            return bool(core.dispatcher.guard._watched)

        async with anyio.create_task_group() as group:
            group.start_soon(read)
            await eventually(in_flight)
            core.settings.set(setting, closed)
        with suppress(ProcessLookupError):
            os.kill(helper.pid, signal.SIGCONT)


async def test_gates_are_checked_again_when_the_result_comes_back(core, connect_with, monkeypatch):
    open_gates(core)
    async with connect_with() as agent:
        helper = core.supervisor.helper
        submit = helper.submit

        def revoking_as_it_answers(request, *rest):
            answer = submit(request, *rest)
            if type(request).__name__ != "Health":
                answer.add_done_callback(lambda _: core.settings.set(READ_ALLOWED, False))
            return answer

        monkeypatch.setattr(helper, "submit", revoking_as_it_answers)
        for tool, arguments in (("mail_list_accounts", {}), ("mail_get_email", {"email_id": "unknown"})):
            core.settings.set(READ_ALLOWED, True)
            assert await denial(agent.call(tool, arguments)) == "mail_read_consent_required"


def test_a_denied_argument_is_in_no_reply_log_or_file(maho, capfd):
    maho.run("config", "set", "maho.mail.enabled", "true")
    maho.start()
    handshake = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    calls = [
        {"name": "mail_search_emails", "arguments": {"query": MARK}},
        {"name": "mail_search_emails", "arguments": {MARK: {"limit": MARK}}},
        {"name": "mail_search_emails", "arguments": MARK},
        {"name": MARK, "arguments": {"query": MARK}},
    ]
    messages = [{"id": 0, "method": "initialize", "params": handshake}]
    messages += [{"id": n, "method": "tools/call", "params": call} for n, call in enumerate(calls, 1)]
    messages += [{"id": 9, "method": "tools/call", "params": MARK}]
    with connect(maho.profile.agent_socket) as link, link.makefile("rw") as lines:
        lines.writelines(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
        lines.flush()
        replies = [lines.readline() for _ in messages]
    maho.stop()
    assert sum('"error"' in reply for reply in replies) == len(messages) - 1
    assert MARK not in "".join([*replies, *capfd.readouterr()])
    assert maho.profile.log_file.read_text()
    assert maho.files_holding(MARK) == []


async def test_scopes_and_accounts_narrow_a_connection(maho, tmp_path):
    for name in ("Work", "Home"):
        maho.run("import", write_maildir(tmp_path / name, {"INBOX": [mail(name)]}))
    maho.open_gates()
    maho.start()
    async with (
        maho.agent() as everything,
        maho.agent("--scopes", "accounts:read") as accounts_only,
        maho.agent("--accounts", "work") as at_work,
        maho.agent("--accounts", "") as nowhere,
    ):
        await everything.ready()
        (home,) = await everything.search("home")
        assert await accounts_only.tools() == {"maho_status", "mail_list_accounts"}
        assert [row["subject"] for row in await at_work.search("home OR work")] == ["Work"]
        assert (await at_work("mail_list_emails"))["total"] == 1
        for tool, name, value in [
            ("mail_get_email", "email_id", home["id"]),
            ("mail_extract_otp", "after", home["id"]),
            ("mail_list_thread", "thread_id", home["thread_id"]),
            ("mail_list_emails", "folder_id", home["folder_id"]),
            ("mail_list_folders", "account_id", home["account_id"]),
        ]:
            assert "There is no" in await at_work.error(tool, **{name: value})
        assert await nowhere("mail_list_accounts") == {"accounts": []}
    assert "no scope 'mail:all'" in maho.run("mcp", "--scopes", "mail:all", status=2).stderr


def test_another_user_is_refused(maho, core, monkeypatch):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        assert listener.peer_uid(ours) == os.getuid()
    monkeypatch.setattr(listener, "peer_uid", lambda _: os.getuid() + 1)
    with connect(maho.profile.agent_socket) as link:
        assert link.recv(1) == b""
