"""Each way in which a write ends without the person's word leaves the servers as they were."""

import json
import re

import pytest

from helper.api.limits import LIMITS
from helper.api.setup import EditAccount
from maho.profile.settings import APPROVAL_TIMEOUT_S, MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY
from tests.support.person import open_prompts

DENIED, REQUIRED = "mail_typed_approval_denied", "mail_typed_approval_required"


@pytest.fixture
def draft_id(office):
    call = office.agent("mail_save_draft", to=["ann@example.org"], subject="Plans", body="Our secret plans")
    return office.approved(call, "draft")["draft_id"]


@pytest.fixture
def untouched(office, draft_id):
    before = office.on_server()
    yield
    # Once Maho has gone, nothing can be on its way.
    office.close()
    office.browser.stop()
    assert office.on_server() == before
    assert office.smtp.connections == 0


def every_write(office, draft_id):
    lease = [office.ids["Lease"]]
    return {
        "mail_save_draft": {"in_reply_to": lease[0], "body": "Yes"},
        "mail_update_draft": {"draft_id": draft_id, "subject": "Other plans"},
        "mail_send": {"draft_id": draft_id},
        "mail_flag": {"email_ids": lease, "read": True},
        "mail_move": {"email_ids": lease, "target": "archive"},
        "mail_triage": {"actions": [{"email_ids": lease, "target": "archive"}]},
        "mail_create_folder": {"name": "New"},
        "mail_save_attachment": {"email_ids": lease, "filename": "*"},
        "mail_add_account": {"email": "other@example.test", "imap": office.mailbox.url},
        "mail_reconnect_account": {"account_id": office.account_id},
        "mail_delete_account": {"account_id": office.account_id},
    }


def test_the_wrong_word_then_esc(office, draft_id, untouched, tmp_path):
    for tool, arguments in every_write(office, draft_id).items():
        call = office.agent(tool, **arguments)
        prompt = office.person.prompt()
        prompt.turn_to()
        prompt.type("yes")
        prompt.press("Return")
        assert prompt.field.text() == "yes"
        prompt.press("Escape")
        assert call.denial() == DENIED, tool
    assert len(office.agent("mail_list_accounts").result()["accounts"]) == 1
    assert not list(tmp_path.rglob("*.pdf"))


def test_a_time_out(office, draft_id, untouched):
    office.browser.link.settings.set(APPROVAL_TIMEOUT_S, 1)
    assert office.agent("mail_send", draft_id=draft_id).denial() == REQUIRED
    office.browser.wait(lambda: not open_prompts())


@pytest.mark.parametrize("way", ["cancel", "disconnect"])
def test_a_client_that_gives_up(office, draft_id, untouched, way):
    call = office.agent("mail_send", draft_id=draft_id)
    prompt = office.person.prompt()
    prompt.turn_to()
    prompt.type("send")
    (call.future.cancel if way == "cancel" else office.agent.link.close)()
    prompt.wait_until_closed()
    office.browser.wait(lambda: office.browser.core.activity.latest(1)[0].outcome == "cancelled")


def test_a_gate_that_closes(office, draft_id, untouched):
    settings = office.browser.link.settings
    for setting, closed, tool, reason in [
        (READ_ALLOWED, False, "mail_save_attachment", "mail_read_consent_required"),
        (TOOL_POLICY, "deny", "mail_move", "mail_global_policy_denied"),
        (MAIL_ENABLED, False, "mail_send", "mail_feature_disabled"),
    ]:
        settings.set(TOOL_POLICY, "allow")
        call = office.agent(tool, **every_write(office, draft_id)[tool])
        prompt = office.person.prompt()
        settings.set(setting, closed)
        assert call.denial() == reason
        prompt.wait_until_closed()


def test_an_account_that_is_hidden_meanwhile(office, draft_id, untouched):
    browser = office.browser

    def queue_two():
        calls = [office.agent("mail_send", draft_id=draft_id)]
        office.person.prompt()
        calls.append(office.agent("mail_move", email_ids=[office.ids["Sale"]], target="archive"))
        browser.wait(lambda: len(browser.link.prompts) == 2)
        return calls

    def tell_only_the_helper(*, hidden):
        browser.wait(browser.link.spawn(browser.link.ask(EditAccount(office.account_id, hidden=hidden))).done)

    # Prompts that were being prepared as it was hidden stay open, so approval must check again.
    calls = queue_two()
    tell_only_the_helper(hidden=True)
    for call, word in zip(calls, ("send", "move"), strict=True):
        office.person.prompt().approve(word)
        assert "account" in call.error()
    tell_only_the_helper(hidden=False)

    calls = queue_two()
    browser.shell.open("")
    browser.open_settings("Features")
    browser.click("Hide from agents")
    assert [call.denial() for call in calls] == [DENIED, DENIED]
    browser.wait(lambda: not open_prompts())


def test_a_draft_that_changes_meanwhile(office, draft_id):
    updating = office.agent("mail_update_draft", draft_id=draft_id, body="Something else")
    prompt = office.person.prompt()
    sending = office.agent("mail_send", draft_id=draft_id)
    office.browser.wait(lambda: "1 more waiting" in prompt.labels)
    office.approved(updating, "draft")
    before = office.on_server()
    office.person.prompt().approve("send")
    assert "draft" in sending.error()
    assert (office.on_server(), office.smtp.connections) == (before, 0)


def test_prompts_queue_up_to_a_cap_while_reads_go_on(office, draft_id, untouched):
    calls = [office.agent("mail_create_folder", name=f"F{n}") for n in range(LIMITS.prompts_per_caller)]
    prompt = office.person.prompt()
    office.browser.wait(lambda: f"{len(calls) - 1} more waiting" in prompt.labels)
    assert office.agent("mail_send", draft_id=draft_id).denial() == REQUIRED
    assert office.agent("mail_list_emails").result()["total"] == 3
    calls.append(office.connect(name="Another")("mail_send", draft_id=draft_id))
    office.browser.wait(lambda: f"{len(calls) - 1} more waiting" in prompt.labels)
    assert open_prompts() == [prompt.window]
    prompt.click(prompt.button("Reject all"))
    assert {call.denial() for call in calls} == {DENIED}
    office.browser.wait(lambda: not open_prompts())


def test_without_read_consent_no_write_reveals_the_mail(office, draft_id):
    office.browser.link.settings.set(READ_ALLOWED, False)
    agent, lease = office.connect(name="Blind"), office.ids["Lease"]
    for call in (
        agent("mail_flag", query="lease", read=True),
        agent("mail_save_attachment", email_ids=[lease], filename="*"),
    ):
        assert call.denial() == "mail_read_consent_required"

    # Until the person says so, what doesn't exist or isn't its own looks like anything else.
    missing = f"{office.account_id}m1"
    for tool, arguments in [
        ("mail_save_draft", {"in_reply_to": missing}),
        ("mail_save_draft", {"to": ["a@example.org"], "attachment_paths": ["/no/such/file"]}),
        ("mail_send", {"draft_id": missing}),
        ("mail_update_draft", {"draft_id": missing, "body": "Mine"}),
        ("mail_flag", {"email_ids": [missing], "read": True}),
        ("mail_move", {"email_ids": [lease], "folder_id": f"{office.account_id}fff"}),
        ("mail_create_folder", {"name": "Archive"}),
    ]:
        call = agent(tool, **arguments)
        office.browser.wait(lambda call=call: open_prompts() or call.future.done())
        assert not call.future.done(), (tool, call.future.result())
        office.person.prompt().window.close()
        assert call.denial() == DENIED

    reply = office.approved(agent("mail_save_draft", in_reply_to=lease, body="Yes"), "draft")
    changed = office.approved(agent("mail_update_draft", draft_id=reply["draft_id"], body="No"), "draft")
    results = [
        reply,
        changed,
        office.approved(agent("mail_send", draft_id=changed["draft_id"]), "send"),
        agent("mail_send", draft_id=changed["draft_id"]).result(),
        office.approved(agent("mail_move", email_ids=[lease, missing], target="archive"), "move"),
    ]
    assert len(office.smtp.received) == 1
    told = json.dumps(results).lower()
    # Whole words, as a random id may start with one.
    assert not {"lease", "ann", "friday", "example"} & set(re.findall(r"\w+", told))
    assert "@" not in told
