"""The MCP package takes a second to import. Clients that connect meanwhile wait; nothing else does."""

import asyncio
import threading
from importlib import import_module
from types import ModuleType
from typing import Final

# Two threads that import one package at once can each see the other's half-made modules.
_ONE_AT_A_TIME: Final = threading.Lock()


async def load(module: str) -> ModuleType:
    def in_turn() -> ModuleType:
        with _ONE_AT_A_TIME:
            return import_module(module)

    return await asyncio.to_thread(in_turn)
