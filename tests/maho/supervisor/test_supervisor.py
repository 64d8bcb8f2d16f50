import asyncio
import random
from contextlib import suppress

import pytest

from helper.api.errors import MailError
from helper.api.reads import ListAccounts
from helper.api.setup import AddAccount, DiscoverServers, ImportMail
from helper.api.writes import ProposeAccount
from maho.profile.paths import DEMO, Profile
from maho.supervisor.process import HelperProcess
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


@pytest.mark.anyio
async def test_a_helper_may_be_dismissed_just_as_it_first_answers(monkeypatch):
    (profile := Profile()).create()
    supervisor = Supervisor(profile, lambda: None)
    ask, monitor, monitors = HelperProcess.ask, supervisor._monitor, []

    async def ask_and_dismiss(process, request):
        await ask(process, request)
        supervisor.close()

    async def noted_monitor(process):
        monitors.append(asyncio.current_task())
        return await monitor(process)

    monkeypatch.setattr(HelperProcess, "ask", ask_and_dismiss)
    monkeypatch.setattr(supervisor, "_monitor", noted_monitor)
    supervisor.want(True)
    await supervisor.run()
    assert [task.cancelled() for task in monitors] == [True]
    assert supervisor.state is State.STOPPED


@pytest.mark.anyio
async def test_the_demo_takes_no_account(tmp_path):
    (profile := Profile(DEMO)).create()
    helper = await HelperProcess.spawn(profile)
    email, imap = "me@gmail.com", "imaps://localhost:1"
    for request in (
        AddAccount(email, imap),
        ProposeAccount(email, imap),
        DiscoverServers(email),
        ImportMail(str(tmp_path)),
    ):
        with pytest.raises(MailError, match="made-up mail"):
            await helper.ask(request)
    assert (await helper.ask(ListAccounts())).accounts == []
    await helper.close()
