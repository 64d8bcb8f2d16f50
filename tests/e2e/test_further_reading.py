"""The reads beyond listing and searching, from a real server through the real bridge."""

import json
from base64 import b64decode

import pytest

from tests.support.maho import eventually
from tests.support.mails import mail


@pytest.mark.anyio
async def test_count_raw_headers_deep_search_wait_and_summary(maho, mailbox):
    source = mail("Hay", "haystackneedles", x_ticket="4711")
    mailbox.append(source)
    mailbox.append(mail("Sale", sender="deals@shop.example"))
    maho.open_gates()
    maho.add(mailbox)
    maho.start()
    async with maho.agent() as agent:
        await agent.synced()
        counted = await agent("mail_count_emails", group_by="sender")
        assert {group["key"]: group["count"] for group in counted["groups"]} == {
            "ann@example.org": 1,
            "deals@shop.example": 1,
        }

        async def deep_search():
            return await agent.search("needle", deep=True)

        assert await agent.search("needle") == []
        (hay,) = await eventually(deep_search, "the server's match")
        assert b64decode((await agent("mail_get_raw_email", email_id=hay["id"]))["base64"]) == source
        read = await agent("mail_get_email", email_id=hay["id"], headers="parsed")
        assert "4711" in json.dumps(read["headers"])

        cursor = (await agent("mail_wait_for_email", wait_s=0))["next_cursor"]
        mailbox.append(mail("Invoice"))
        arrived = await agent("mail_wait_for_email", query="invoice", cursor=cursor, wait_s=30)
        assert [row["subject"] for row in arrived["emails"]] == ["Invoice"]

        (summary,) = (await agent.client.read_resource("maho://inbox/summary")).contents
        assert json.loads(summary.text)["total_unread"] == 3
