"""Every write tool, from an MCP client through the typed word to the servers."""

from email import message_from_bytes, policy
from pathlib import Path

from tests.support.mails import mail


def test_a_draft_is_saved_changed_and_sent_once(office, tmp_path):
    agent = office.agent
    attachment = tmp_path / "notes.txt"
    attachment.write_text("Two keys")
    saving = agent(
        "mail_save_draft",
        in_reply_to=office.ids["Lease"],
        bcc=["lawyer@example.com"],
        body="Signed.",
        attachment_paths=[str(attachment)],
    )
    shown = office.person.prompt().text
    for part in ("Test agent", "ann@example.org", "Re: Lease", "> Please sign by Friday.", str(attachment)):
        assert part in shown
    assert office.on_server()["Drafts"] == []
    first = office.approved(saving, "draft")["draft_id"]
    assert [draft[0] for draft in office.on_server()["Drafts"]] == ["Re: Lease"]

    second = office.approved(agent("mail_update_draft", draft_id=first, subject="Signed"), "draft")[
        "draft_id"
    ]
    assert [draft[0] for draft in office.on_server()["Drafts"]] == ["Signed"]
    assert agent("mail_send", draft_id=first).error()

    sending = agent("mail_send", draft_id=second)
    shown = office.person.prompt().text
    for part in ("Bcc\nlawyer@example.com", "Never written to", "Signed.", str(attachment)):
        assert part in shown
    assert office.smtp.connections == 0
    assert office.approved(sending, "send")["outcome"] == "sent"
    assert agent("mail_send", draft_id=second).result()["outcome"] == "sent"

    (envelope,) = office.smtp.received
    message = message_from_bytes(envelope.content, policy=policy.default)
    assert envelope.recipients == ["ann@example.org", "lawyer@example.com"]
    assert (message["Subject"], message["Bcc"]) == ("Signed", None)
    assert [part.get_payload(decode=True) for part in message.iter_attachments()] == [b"Two keys"]
    office.browser.wait(lambda: ("Lease", "\\Answered") in office.on_server()["INBOX"])
    office.browser.wait(lambda: office.on_server()["Drafts"] == [])
    assert office.on_server()["Sent"] == [("Signed", "\\Seen")]


def test_a_forward_shows_all_the_mail_that_it_includes(office):
    for as_eml in (False, True):
        call = office.agent(
            "mail_save_draft", forward=office.ids["Lease"], as_eml=as_eml, to=["b@example.com"]
        )
        prompt = office.person.prompt()
        assert "Please sign by Friday." in prompt.text
        assert "lease.pdf" in prompt.text
        office.approved(call, "draft")
    assert len(office.on_server()["Drafts"]) == 2


def test_mail_is_flagged_and_moved_to_a_new_folder(office):
    agent, lease = office.agent, [office.ids["Lease"]]
    assert office.approved(agent("mail_flag", email_ids=lease, read=True, starred=True), "flag")["done"] == 1
    folder = office.approved(agent("mail_create_folder", name="Entwürfe 2"), "folder")["folder_id"]
    assert office.approved(agent("mail_move", email_ids=lease, folder_id=folder), "move")["done"] == 1
    server = office.on_server()
    assert server["Entwürfe 2"] == [("Lease", "\\Flagged", "\\Seen")]
    assert server["INBOX"] == [("Last chance",), ("Sale",)]


def test_triage_skips_unticked_rows_and_can_be_undone(office):
    before = office.on_server()
    actions = [
        {"email_ids": [office.ids["Lease"]], "starred": True, "reason": "It needs you."},
        {"query": "from:shop.example", "target": "trash"},
    ]
    assert "confirm" in office.agent("mail_triage", actions=actions).error()
    call = office.agent("mail_triage", actions=actions, confirm=True)
    prompt = office.person.prompt()
    for part in ("This moves 2 mails to Trash.", "The agent says: “It needs you.”", "Shop | 2 mails"):
        assert part in prompt.text
    prompt.toggle("Sale")
    result = office.approved(call, "triage")
    assert (result["done"], result["skipped"]) == (2, 1)
    assert office.on_server() == before | {
        "INBOX": [("Lease", "\\Flagged"), ("Sale",)],
        "Trash": [("Last chance",)],
    }

    browser = office.browser
    browser.shell.open("")
    browser.open_settings("Activity")
    browser.expect("Approved: 2 done, 1 skipped")
    browser.click("Undo")
    browser.expect("Put 2 mails back as before.")
    browser.expect("2 done, 1 skipped, then undone")
    assert not browser.controls("Undo")
    assert office.on_server() == before


def test_attachments_are_saved_without_overwriting(office, tmp_path):
    paths = []
    for _ in range(2):
        call = office.agent("mail_save_attachment", email_ids=[office.ids["Lease"]], filename="*.pdf")
        paths += map(Path, office.approved(call, "save")["paths"])
    assert sorted((tmp_path / "person" / "Downloads").rglob("*.pdf")) == sorted(paths)
    assert [path.read_bytes() for path in paths] == [b"%PDF"] * 2


def test_an_account_is_added_and_the_person_signs_in(office, dovecot):
    other, browser = dovecot.new_mailbox(), office.browser
    other.deliver_many([mail()])
    call = office.agent("mail_add_account", email=other.email, imap=other.url)
    assert "your password then goes to:\nlocalhost" in office.person.prompt().text
    account_id = office.approved(call, "add")["account_id"]
    browser.expect("The password goes to localhost.")
    assert other.email not in dovecot.log.read_text()
    browser.fill("Password", other.password)
    browser.fill("CA file", other.ca_file)
    browser.click("Sign in")
    browser.expect("Up to date · 1 message,")
    assert office.agent("mail_list_emails", account_id=account_id).result()["total"] == 1


def test_an_account_is_reconnected_and_removed(office):
    agent, before = office.agent, office.on_server()
    call = agent("mail_reconnect_account", account_id=office.account_id)
    assert office.approved(call, "reconnect")["state"] in ("ok", "syncing")
    assert office.smtp.connections == 1
    office.approved(agent("mail_delete_account", account_id=office.account_id), "delete")
    assert agent("mail_list_accounts").result()["accounts"] == []
    assert office.on_server() == before


def test_work_that_the_server_lacks_is_shown_and_guarded(office, dovecot):
    browser = office.browser
    dovecot.stop()
    try:
        call = office.agent("mail_flag", email_ids=[office.ids["Sale"]], starred=True)
        assert office.approved(call, "flag")["queued"] == 1
        assert (
            "server hasn't got" in office.agent("mail_delete_account", account_id=office.account_id).error()
        )
        browser.shell.open("")
        browser.open_settings("Features")
        browser.expect("Waiting to reach the server: 1 change.")
        browser.click("Remove…")
        browser.expect("You will lose 1 change")
    finally:
        dovecot.start()
