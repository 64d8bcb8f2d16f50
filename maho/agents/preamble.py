"""The line that the bridge sends before its client's. It can only narrow a connection."""

import json
import os
from collections.abc import Sequence
from typing import Final

METHOD: Final = "maho/connect"
# The longest that `--launch` holds a client for the browser and its helper. Codex gives up at 10 s.
LAUNCH_WAIT_S: Final = 8


def preamble(
    scopes: Sequence[str] | None, accounts: Sequence[str] | None, hold_until: float, agent: str = ""
) -> bytes:
    """`hold_until` is the Unix time up to which the first request may wait for the helper to start."""
    # `agent` keeps its drafts its own when the bridge reconnects.
    agent = agent or os.urandom(16).hex()
    params = {"scopes": scopes, "accounts": accounts, "hold_until": hold_until, "agent": agent}
    return json.dumps({"jsonrpc": "2.0", "method": METHOD, "params": params}).encode() + b"\n"
