import json
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from maho.agents.catalogue import TOOLS
from tests.support.mails import mail

pytestmark = pytest.mark.anyio

PUBLIC_DATA = Path(__file__).parents[3] / "shared" / "data"


@pytest.mark.parametrize("era", ["legacy", "auto"])
async def test_an_agent_calls_every_read_tool(maho, mailbox, era):
    question = "Shall we meet at the café by the harbour?"
    mailbox.append(
        mail("Lunch", question, message_id="<lunch@example.org>", attachments=[("menü.pdf", b"%PDF")])
    )
    mailbox.append(
        mail(
            "Re: Lunch",
            f"Yes, at noon.\n\n> {question}",
            sender=mailbox.email,
            in_reply_to="<lunch@example.org>",
        ),
        "Sent",
        flags=["\\Seen"],
    )
    maho.open_gates()
    maho.add(mailbox)
    maho.start()

    async with maho.agent(mode=era) as agent:
        (account,) = await agent.synced()
        assert await agent.tools() == {"maho_status", *TOOLS}
        assert (await agent("maho_status"))["closed_gate"] is None
        assert (account["email"], account["messages"], account["unread"]) == (mailbox.email, 2, 1)
        assert account["error"] is None
        assert datetime.fromisoformat(account["last_sync"]).tzinfo

        folders = {folder["role"]: folder for folder in (await agent("mail_list_folders"))["folders"]}
        assert folders.keys() == {"inbox", "sent", "drafts", "archive", "spam", "trash"}

        listed = await agent("mail_list_emails")
        (row,) = listed["emails"]
        assert (listed["total"], listed["next_cursor"]) == (1, None)
        assert row.keys() == {
            "id",
            "account_id",
            "folder_id",
            "thread_id",
            "from",
            "subject",
            "date",
            "snippet",
            "flags",
        }
        assert (row["from"], row["flags"]) == ("Ann Lee <ann@example.org>", ["unread", "attachment"])
        assert row["folder_id"] == folders["inbox"]["id"]

        assert [found["id"] for found in await agent.search("CAFE from:ann filename:menu")] == [row["id"]]

        email = await agent("mail_get_email", email_id=row["id"])
        assert (email["body"].strip(), email["truncated"], email["to"]) == (
            question,
            False,
            ["me@example.net"],
        )
        assert [(a["filename"], a["size"]) for a in email["attachments"]] == [("menü.pdf", 4)]

        thread = await agent("mail_list_thread", email_id=row["id"])
        assert [reply["body"].strip() for reply in thread["emails"]] == [question, "Yes, at noon."]
        assert thread["emails"][1]["to"] == ["me@example.net"]

        mailbox.append(
            mail(
                "Sign in",
                "Your verification code is 481 516.",
                sender="a@id.bank.example",
                date=datetime.now(UTC),
            )
        )
        otp = await agent("mail_extract_otp", sender="bank.example", wait_s="50")
        assert (otp["found"], otp["code"], otp["from"]) == (True, "481516", "a@id.bank.example")

    with mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        assert client.search("SEEN") == []


async def test_bad_input_gets_an_error_that_names_the_cause(maho, mailbox):
    maho.open_gates()
    maho.add(mailbox)
    maho.start()
    async with maho.agent() as agent:
        await agent.synced()
        for tool, arguments, cause in [
            ("mail_search_emails", {"query": "before:yesterday"}, "yesterday"),
            ("mail_search_emails", {"query": "in:Nowhere"}, "Nowhere"),
            ("mail_search_emails", {}, "query"),
            ("mail_search_emails", {"query": "a", "sort": "oldest"}, "sort"),
            ("mail_get_email", {"email_id": "12345"}, "12345"),
            ("mail_list_thread", {}, "thread_id or email_id"),
            ("mail_list_emails", {"folder_id": "INBOX"}, "INBOX"),
            ("mail_list_emails", {"limit": 201}, "limit"),
            ("mail_list_emails", {"cursor": "page2"}, "page2"),
            ("mail_list_emails", {"folder": "x"}, "folder_id"),
            ("mail_list_folders", {"account_id": "nope"}, "nope"),
            ("mail_extract_otp", {"sender": "My Bank"}, "My Bank"),
        ]:
            assert cause in await agent.error(tool, **arguments)
        assert await agent("mail_list_emails", folder_id="", account_id=None, limit="5", unread="false")


async def test_a_wrong_password_is_named_and_never_stored(maho, mailbox):
    assert "refused the user name or password" in maho.add(mailbox, password="marked-wrong", status=1).stderr
    maho.open_gates()
    maho.add(mailbox, "--no-check", password="marked-wrong")
    maho.start()
    async with maho.agent() as agent:
        (account,) = await agent.accounts_once(lambda account: account["state"] == "error")
        assert "refused the user name or password" in account["error"]
        assert "password" in (await agent("mail_list_emails"))["incomplete"][0]["reason"]
    assert maho.files_holding("marked-wrong") == []


@pytest.mark.skipif(not PUBLIC_DATA.exists(), reason="the public test data is not beside the project")
async def test_every_public_mail_syncs_and_can_be_read(maho, mailbox):
    odd = {file.read_bytes() for file in (PUBLIC_DATA / "mime").rglob("*.eml")}
    with tarfile.open(PUBLIC_DATA / "ham.tar.xz") as archive:
        ham = {archive.extractfile(member).read() for member in archive if member.name.endswith(".eml")}
    mailbox.deliver_many(sorted(odd | ham))
    with mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        distinct = {data[b"BODY[]"] for data in client.fetch(client.search(), ["BODY.PEEK[]"]).values()}
    maho.open_gates()
    maho.add(mailbox)
    maho.start()

    async with maho.agent() as agent:
        await agent.synced()
        rows = await agent.every("mail_list_emails", limit=200)
        assert len({row["id"] for row in rows}) == len(distinct) > 4_300
        for row in rows:
            email = await agent("mail_get_email", email_id=row["id"])
            assert (
                email["body"]
                or email["attachments"]
                or email["subject"]
                or email["from"]
                or email["warnings"]
            )
            assert len(json.dumps(email, ensure_ascii=False, separators=(",", ":"))) <= 8_000
