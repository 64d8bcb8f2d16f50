"""Telling a client that the gates have changed what it can list."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ToolsListChanged,
)

from helper.api.limits import LIMITS
from maho.agents.callers import Caller
from maho.agents.guard import Guard

Context = ServerRequestContext[Any, Any]


async def _changes(guard: Guard, caller: Caller) -> AsyncIterator[ToolsListChanged | ResourcesListChanged]:
    """Ends with the caller's token."""
    tools, resources = guard.tools_for(caller), guard.resources_for(caller)

    def changed() -> bool:
        return guard.tools_for(caller) != tools or not guard.conditions.knows(caller)

    while guard.conditions.knows(caller):
        await guard.until(changed)
        before = resources
        tools, resources = guard.tools_for(caller), guard.resources_for(caller)
        yield ToolsListChanged()
        if resources != before:
            yield ResourcesListChanged()


async def notify_sessions(guard: Guard, caller: Caller, initialised: list[Context]) -> None:
    """For the handshake era, whose clients hear of changes without asking."""
    async for change in _changes(guard, caller):
        for context in initialised:
            if isinstance(change, ToolsListChanged):
                await context.session.send_tool_list_changed()
            else:
                await context.session.send_resource_list_changed()


class Subscriptions:
    """Serves `subscriptions/listen`. Each stream has its own bus, so it hears of its own lists alone."""

    def __init__(self, guard: Guard, caller_of: Callable[[Context], Caller]) -> None:
        self._guard = guard
        self._caller_of = caller_of
        self._open: Counter[str] = Counter()

    async def __call__(
        self, context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        caller = self._caller_of(context)
        if self._open[caller.identity] >= LIMITS.calls_per_connection:
            raise MCPError(types.INVALID_REQUEST, "Too many subscriptions are open. Close one.")
        bus = InMemorySubscriptionBus()
        stream = ListenHandler(bus)

        async def publish() -> None:
            async for change in _changes(self._guard, caller):
                await bus.publish(change)
            stream.close()

        publisher = asyncio.create_task(publish())
        self._open[caller.identity] += 1
        try:
            return await stream(context, params)
        finally:
            self._open -= Counter([caller.identity])
            publisher.cancel()
