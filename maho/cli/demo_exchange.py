"""The demo's agent: a real MCP client, started from the same config that the demo prints."""

import asyncio
import json
import time
from typing import Any

from mcp import Client, StdioServerParameters, types
from rich.console import Console
from rich.text import Text

from maho import __version__
from maho.agents.client_config import client_config
from maho.agents.identity import DEMO_CLIENT
from maho.errors import MahoError
from maho.profile.paths import Profile

_console = Console(highlight=False, markup=False, soft_wrap=True)


def show_exchange(profile: Profile) -> None:
    _console.print("An agent connects through `maho mcp` and reads made-up mail.", style="bold")
    asyncio.run(_converse(profile))
    _console.print("\nTo try it with your own agent, add this to its MCP config:", style="bold")
    print(client_config(profile), flush=True)


def configured_client(profile: Profile, name: str) -> Client:
    (server,) = json.loads(client_config(profile))["mcpServers"].values()
    identity = types.Implementation(name=name, version=__version__)
    return Client(StdioServerParameters(**server), client_info=identity)


async def _converse(profile: Profile) -> None:
    async with configured_client(profile, DEMO_CLIENT) as client:
        await client.list_tools()

        found = await _call(client, "mail_search_emails", query="lisbon -from:me")
        for row in found["emails"]:
            _say(f"{row['date'][:10]}  {row['from']}  {row['subject']}")

        mail = await _call(client, "mail_get_email", email_id=found["emails"][-1]["id"])
        _say(f"From: {mail['from']}\nSubject: {mail['subject']}\n\n{mail['body'].strip()}")

        thread = await _call(client, "mail_list_thread", thread_id=mail["thread_id"])
        for reply in thread["emails"]:
            _say(f"{reply['from'].partition(' <')[0]}: {reply['snippet']}")

        otp = await _call(client, "mail_extract_otp", sender="fernbank.example")
        _say(f"{otp['code']}, from {otp['from']}")


async def _call(client: Client, tool: str, **arguments: str) -> Any:
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    took = f"  {(time.perf_counter() - started) * 1000:.1f} ms"
    if result.is_error:
        raise MahoError(f"{tool} failed")
    _console.print(Text.assemble("\n", (tool, "bold cyan"), " ", json.dumps(arguments), (took, "dim")))
    return result.structured_content


def _say(text: str) -> None:
    for line in text.splitlines():
        _console.print(f"  {line}".rstrip())
