import asyncio
import time

import pytest

from maho.agents.approvals import Approvals, Prompt


def test_a_call_cancelled_just_as_it_is_approved_stays_cancelled():
    async def scenario():
        approvals = Approvals()
        approvals.can_show = True
        prompt = Prompt("send", "agent", None, time.monotonic() + 60)
        asking = asyncio.create_task(approvals.ask(prompt))
        await asyncio.sleep(0)
        approvals.approve(prompt, "send")
        assert prompt.answer.done()
        asking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await asking
        assert approvals.queue == ()

    asyncio.run(scenario())
