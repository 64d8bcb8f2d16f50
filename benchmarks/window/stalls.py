"""How long the window is kept from its events."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")


async def longest_stall(work: Awaitable[None]) -> dict[str, float]:
    """In ms. A busy machine stretches a stall, so the most processor time that one took is given too."""
    task, turns = asyncio.ensure_future(work), []
    while not task.done():
        began, used = time.perf_counter(), time.thread_time()
        await asyncio.sleep(0.001)
        turns.append((time.perf_counter() - began, time.thread_time() - used))
    await task
    stall, busy = (round(1000 * max(column), 1) for column in zip(*turns, strict=True))
    return {"stall": stall, "busy": busy}


async def until(find: Callable[[], T | None], every_s: float = 0.02) -> T:
    while not (found := find()):
        await asyncio.sleep(every_s)
    return found
