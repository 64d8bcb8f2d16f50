"""The real helper, killed at each step of a send."""

from contextlib import asynccontextmanager

import anyio
import msgspec
import pytest

from helper.api.frames import PERSON
from helper.api.reads import SearchEmails
from helper.api.setup import Secret, StartSync
from helper.api.writes import Commit, SaveDraft, Send, Sent
from maho.profile.paths import Profile
from maho.supervisor.process import HelperGone, HelperProcess
from tests.support.desk import adding
from tests.support.maho import eventually
from tests.support.post import BOB, mails_in
from tests.support.smtp import STEPS, TIMEOUT_S

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def running_helper(passwords):
    profile = Profile()
    profile.create()
    helper = await HelperProcess.spawn(profile)
    try:
        await helper.ask(StartSync(passwords))
        yield helper
    finally:
        await helper.close()


async def commit(helper, prepared):
    return msgspec.json.decode(await helper.submit(Commit(prepared.plan), PERSON))


@pytest.mark.parametrize("step", STEPS)
async def test_nothing_goes_twice_or_is_lost_and_the_outcome_is_true(mailbox, smtp, step):
    async with running_helper({}) as helper:
        account_id = (await helper.ask(adding(mailbox, smtp=smtp.url))).account_id
        draft_id = (await commit(helper, await helper.ask(SaveDraft(to=[BOB], subject="Once"))))["draft_id"]
        smtp.pause_at = step
        sending = helper.submit(Commit((await helper.ask(Send(draft_id))).plan), PERSON)
        assert await anyio.to_thread.run_sync(smtp.paused.wait, TIMEOUT_S)
        helper.kill()
        with pytest.raises(HelperGone):
            await sending
    smtp.resume()

    async with running_helper({account_id: Secret(mailbox.password)}) as helper:
        again = await helper.ask(Send(draft_id))
        if step in ("message", "quit"):
            outcome = msgspec.json.decode(again.settled, type=Sent).outcome
        else:
            assert (len(smtp.received), len(mails_in(mailbox, "Drafts"))) == (0, 1)
            assert "Nothing went out" in again.preview.warnings[0]
            outcome = (await commit(helper, again))["outcome"]
        assert outcome == ("unknown" if step == "message" else "sent")
        home, empty = ("Drafts", "Sent") if outcome == "unknown" else ("Sent", "Drafts")

        async def filed():
            shown = (await helper.ask(SearchEmails(f"in:{home}"))).emails
            return len(shown) == len(mails_in(mailbox, home)) == 1 and not mails_in(mailbox, empty)

        await eventually(filed)
    assert len(smtp.received) == 1
