import signal
import stat
import sys

import anyio
import pytest
from mcp import MCPError

from tests.support.maho import Maho, eventually, is_alive, wait_for
from tests.support.mails import mail
from tests.support.proxy import Proxy

pytestmark = pytest.mark.anyio


async def test_killing_the_helper_during_sync_and_during_a_call_loses_nothing(maho, dovecot, mailbox):
    count = 3_500
    template = mail("Number NNN", "filler " * 300)
    mailbox.deliver_many(template.replace(b"NNN", b"%d" % number) for number in range(count))
    with Proxy(dovecot.port) as proxy:
        proxy.stall_after(count * len(template) // 2)
        maho.open_gates()
        maho.add(mailbox, "--no-check", url=f"imaps://localhost:{proxy.port}")
        maho.start()
        async with maho.agent() as agent:
            await agent.accounts_once(lambda account: account["messages"])
            before = await agent("mail_list_emails")
            assert before["total"] < count
            assert "Sync is running" in before["incomplete"][0]["reason"]
            helper, sync = maho.process_running("helper"), maho.process_running("helper.sync")

            async def slow_read():
                with pytest.raises(MCPError, match=r"^mail_helper_unavailable$"):
                    await agent("mail_extract_otp", sender="nobody.example", wait_s=50)

            async with anyio.create_task_group() as group:
                group.start_soon(slow_read)
                await anyio.wait_all_tasks_blocked()
                await agent("mail_list_accounts")  # Calls reach the helper in order.
                helper.kill()
            wait_for(lambda: not is_alive(sync), "the sync process to follow its helper")
            # A call fails a moment before the tools leave the list.
            wait_for(lambda: maho.process_running("helper") not in (None, helper), "another helper")
            proxy.resume()

            (account,) = await agent.synced()
            rows = await agent.every("mail_list_emails", limit=200)
    assert account["messages"] == count
    assert sorted(row["subject"] for row in rows) == sorted(f"Number {number}" for number in range(count))
    assert all(row in rows for row in before["emails"])


async def test_a_killed_sync_process_comes_back(maho, mailbox):
    maho.open_gates()
    maho.add(mailbox)
    maho.start()
    async with maho.agent() as agent:
        await agent.synced()
        maho.process_running("helper.sync").kill()
        mailbox.append(mail("Afterwards"))
        assert await eventually(lambda: agent.search("afterwards"))


async def test_a_hung_helper_is_replaced(maho):
    maho.open_gates()
    maho.start()
    async with maho.agent() as agent:
        await agent.ready()
        hung = maho.process_running("helper")
        hung.suspend()
        with pytest.raises(MCPError, match=r"^mail_helper_unavailable$"):
            await agent("mail_list_accounts")
        await agent.ready()
        assert await agent("mail_list_accounts") == {"accounts": []}
    assert not is_alive(hung)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_the_browser_leaves_no_process_and_its_client_outlives_it(maho, mailbox, how):
    mailbox.append(mail())
    maho.open_gates()
    maho.add(mailbox)
    maho.start()
    async with maho.agent() as agent:
        await agent.synced()
        before = await agent("mail_list_emails")
        family = maho.browser.children(recursive=True)
        assert len(family) >= 2
        maho.browser.send_signal(how)
        assert maho.browser.wait(60) == (0 if how == signal.SIGTERM else -how)
        wait_for(lambda: not any(map(is_alive, family)), "every process to end")
        assert await agent.tools() == {"maho_status"}

        maho.stop()
        maho.start()
        await agent.synced()
        assert await agent("mail_list_emails") == before


async def test_two_profiles_see_nothing_of_each_other(dovecot):
    with Maho("work") as work, Maho("home") as home, Maho("off") as off:
        for maho, word in ((work, "quarterly"), (home, "holiday")):
            mailbox = dovecot.new_mailbox()
            mailbox.append(mail(word))
            maho.open_gates()
            maho.add(mailbox)
        for maho in (work, home, off):
            maho.start()
        async with work.agent() as at_work, home.agent() as at_home, off.agent() as elsewhere:
            assert len(await at_work.synced()) == len(await at_home.synced()) == 1
            (row,) = await at_work.search("quarterly OR holiday")
            assert row["subject"] == "quarterly"
            assert [row["subject"] for row in await at_home.search("quarterly OR holiday")] == ["holiday"]
            assert "no email" in await at_home.error("mail_get_email", email_id=row["id"])
            assert await elsewhere.tools() == {"maho_status"}
        assert off.process_running("helper") is None
        assert work.process_running("helper") != home.process_running("helper")
        for private in (work.profile.directory, work.profile.agent_socket, work.profile.agent_socket.parent):
            assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0


async def test_launch_starts_the_browser_which_outlives_the_client(maho):
    maho.open_gates()
    try:
        async with maho.agent("--launch") as agent:
            await agent.ready()
    finally:
        maho.browser = maho.launched_browser()
    assert is_alive(maho.browser)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS always has a display")
async def test_a_browser_with_no_display_makes_way_for_one_that_has(maho):
    maho.open_gates()
    maho.start(QT_QPA_PLATFORM="")
    async with maho.agent() as agent:
        await agent.ready()
        windowless = maho.browser
        maho.start("about:blank")
        assert windowless.wait(60) == 0
        await agent.ready()
        assert is_alive(maho.browser)
