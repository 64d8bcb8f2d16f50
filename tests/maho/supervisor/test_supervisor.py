import asyncio
import random
from contextlib import suppress

import pytest

from helper.api.reads import ListAccounts
from maho.profile.paths import Profile
from maho.supervisor.states import State
from maho.supervisor.supervisor import Supervisor
from tests.support.maho import eventually


@pytest.mark.anyio
@pytest.mark.parametrize("seed", range(3))
async def test_after_any_orders_and_kills_the_helper_runs_just_when_wanted(seed):
    draw = random.Random(seed)
    profile = Profile()
    profile.create()
    supervisor = Supervisor(profile, lambda: None)
    running = asyncio.create_task(supervisor.run())
    processes = set()

    async def reach(state):
        async def reached():
            assert not running.done()
            return supervisor.state is state

        await eventually(reached, state)

    for _ in range(40):
        match draw.choice(["on", "on", "off", "retry", "kill"]):
            case "on" | "off" as order:
                supervisor.want(order == "on")
            case "retry":
                supervisor.retry()
            case "kill" if supervisor._process:
                with suppress(ProcessLookupError):
                    supervisor._process.kill()
        await asyncio.sleep(draw.choice([0, 0, 0.001, 0.02, 0.3]))
        processes.add(supervisor._process)

    supervisor.want(False)
    await reach(State.STOPPED)
    supervisor.want(True)
    await reach(State.READY)
    assert (await supervisor.helper.ask(ListAccounts())).accounts == []
    supervisor.close()
    await running
    assert all(process.ended.done() for process in processes - {None})
