import asyncio

from helper.api.limits import LIMITS
from maho.agents.callers import Caller
from maho.agents.gates import Reason
from maho.agents.scopes import Scope
from tests.support.transports import open_gates, running_core

ACCOUNT = {"email": "me@example.net", "imap": "imaps://127.0.0.1:1", "smtp": "smtps://127.0.0.1:1"}


def test_writes_that_come_all_at_once_keep_to_the_cap_on_prompts(maho):
    async def flood():
        callers = [Caller(f"socket:{number}", frozenset(Scope)) for number in range(LIMITS.prompts + 2)]
        calls = [
            asyncio.create_task(core.dispatcher.call(one, "mail_add_account", ACCOUNT)) for one in callers
        ]
        while len(core.approvals.queue) + sum(call.done() for call in calls) < len(calls):
            await asyncio.sleep(0.01)
        core.approvals.reject_all()
        return [denied.reason for denied in await asyncio.gather(*calls, return_exceptions=True)]

    with running_core(maho.profile) as core:
        open_gates(core)
        core.approvals.can_show = True
        reasons = core.submit(flood()).result()
    assert reasons == [Reason.APPROVAL_DENIED] * LIMITS.prompts + [Reason.APPROVAL_REQUIRED] * 2
