import pytest
from jsonschema import Draft202012Validator

from helper.api.frames import Audience
from maho.agents.catalogue import TOOLS
from maho.agents.scopes import Scope
from tests.support.mails import mail, write_maildir
from tests.support.transports import SUMMARY, TRANSPORTS, WITH_TOKENS, Failure, open_gates

pytestmark = pytest.mark.anyio

DRAFTING = {"mail_save_draft", "mail_update_draft"}
READS = {name for name, tool in TOOLS.items() if not tool.word} - {"mail_list_accounts"}
LISTS = {
    "accounts:read": {"mail_list_accounts"},
    "mail:read": READS | {"mail_save_attachment"},
    "mail:draft": DRAFTING,
    "mail:send": DRAFTING | {"mail_send"},
    "mail:modify": {"mail_flag", "mail_move", "mail_triage", "mail_create_folder"},
    "accounts:manage": {"mail_add_account", "mail_reconnect_account", "mail_delete_account"},
}


@pytest.fixture
def two_accounts(maho, tmp_path):
    for name in ("Work", "Home"):
        maho.run("import", write_maildir(tmp_path / name, {"INBOX": [(mail(name), "")]}))


async def test_each_scope_lists_its_own_tools(maho, core):
    open_gates(core)
    assert set(LISTS) == set(Scope)
    for name, connect in TRANSPORTS.items():
        for scope, tools in LISTS.items():
            async with connect(maho, core, [scope]) as caller:
                assert await caller.tools() == tools | {"maho_status"}, name
                if hasattr(caller, "client"):
                    resources = (await caller.client.list_resources()).resources
                    assert [r.uri for r in resources] == ([SUMMARY] if scope == "mail:read" else [])


async def test_a_token_sees_only_its_accounts(two_accounts, maho, core):
    open_gates(core)
    for connect in WITH_TOKENS.values():
        async with connect(maho, core) as everything, connect(maho, core, accounts=["Work"]) as at_work:
            assert (await everything.summary())["total_unread"] == 2
            summary = await at_work.summary()
            assert (summary["total_unread"], [row["subject"] for row in summary["emails"]]) == (1, ["Work"])
            (home,) = (await everything.call("mail_search_emails", {"query": "home"}))["emails"]
            with pytest.raises(Failure, match="There is no"):
                await at_work.call("mail_get_email", {"email_id": home["id"]})


async def test_a_caller_is_its_token_and_has_no_local_files(maho, core, monkeypatch):
    open_gates(core)
    helper, audiences = core.supervisor.helper, []
    submit = helper.submit

    def noting(request, audience, *rest):
        if type(request).__name__ == "ListAccounts":
            audiences.append(audience)
        return submit(request, audience, *rest)

    monkeypatch.setattr(helper, "submit", noting)
    for connect in WITH_TOKENS.values():
        async with connect(maho, core) as caller:
            await caller.call("mail_list_accounts", {})
    assert audiences == [Audience(None, f"token:{t.id}", local_files=False) for t in core.tokens.all()]
    assert [entry.caller for entry in core.activity.latest(10)] == ["Test token"] * len(WITH_TOKENS)


async def test_openapi_describes_the_whole_catalogue_to_anyone(stranger):
    document = (await stranger.get("/api/v1/openapi.json")).json()
    names = {path.removeprefix("/api/v1/") for path in document["paths"]}
    assert names == {*TOOLS, "maho_status", "inbox/summary"}
    for name, tool in TOOLS.items():
        operation = document["paths"][f"/api/v1/{name}"]["post"]
        assert operation["security"] == [{"token": [tool.scope]}]
        Draft202012Validator.check_schema(operation["requestBody"]["content"]["application/json"]["schema"])


async def test_a_token_cannot_attach_a_file(two_accounts, maho, core, tmp_path):
    open_gates(core)
    (tmp_path / "notes.txt").write_text("private")
    draft = {"to": ["ann@example.org"], "attachment_paths": [str(tmp_path / "notes.txt")]}
    for connect in WITH_TOKENS.values():
        async with connect(maho, core) as caller:
            with pytest.raises(Failure, match="attachment_paths"):
                await caller.call("mail_save_draft", draft)
