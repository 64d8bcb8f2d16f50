"""What tokens need while the browser runs: expiring on time, and keeping in step with their file."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final

from maho.agents.guard import Guard
from maho.agents.tokens import Tokens
from maho.profile.listener import listening

_SYNC_EVERY_S: Final = 60


@asynccontextmanager
async def upkeep(tokens: Tokens, guard: Guard, socket: Path) -> AsyncIterator[None]:
    """`maho token` connects to `socket`, which carries nothing and closes once the file has been heeded."""

    async def sync(*_: object) -> None:
        await asyncio.to_thread(tokens.sync)

    async def keep_syncing() -> None:
        while True:
            await sync()
            await asyncio.sleep(_SYNC_EVERY_S)

    async with listening(socket, sync):
        tasks = [asyncio.create_task(keep_syncing()), asyncio.create_task(_announce_expiries(tokens, guard))]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await sync()


async def _announce_expiries(tokens: Tokens, guard: Guard) -> None:
    """The gates read the clock themselves, but something must wake whatever is waiting behind them."""

    def soonest() -> int | None:
        return min(
            (token.expires for token in tokens.all() if token.expires and not token.expired), default=None
        )

    while True:
        due = soonest()
        # In short steps, since the loop's clock stands still while the machine sleeps.
        patience = None if due is None else min(due - time.time(), _SYNC_EVERY_S)
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await guard.until(lambda: soonest() != due)  # noqa: B023
        guard.conditions_changed()
