import json
import shlex
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from maho.agents.client_config import CLIENTS
from maho.profile.paths import Profile


def from_command_line(text):
    words = shlex.split(text)
    options, (executable, *arguments) = words[: words.index("--")], words[words.index("--") + 1 :]
    assert options[:3] + options[-3:-1] == ["claude", "mcp", "add", "--scope", "user"]
    environment = dict(word.removeprefix("--env=").split("=", 1) for word in options[3:-3])
    return {options[-1]: {"command": executable, "args": arguments, "env": environment}}


READERS = {
    "Claude Desktop": lambda text: json.loads(text)["mcpServers"],
    "Claude Code": from_command_line,
    "Codex": lambda text: tomllib.loads(text)["mcp_servers"],
    "Cursor": lambda text: json.loads(text)["mcpServers"],
    "VS Code": lambda text: json.loads(text)["servers"],
}

each_client = pytest.mark.parametrize("client", CLIENTS, ids=lambda client: client.name)


@each_client
def test_a_config_launches_the_default_profile_by_full_path(client, monkeypatch):
    monkeypatch.delenv("MAHO_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    server = READERS[client.name](client.config(Profile("default")))["maho"]
    assert Path(server["command"]).is_absolute()
    assert server["args"][-2:] == ["mcp", "--launch"]
    assert not server.get("env")
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    assert READERS[client.name](client.config(Profile("default")))["maho"]["env"] == {
        "XDG_DATA_HOME": "/data"
    }


@each_client
def test_a_config_carries_the_profile_and_an_awkward_home(client, monkeypatch, tmp_path):
    home = tmp_path / 'Ann\'s "mail" \\ $HOME 📬'
    monkeypatch.setenv("MAHO_HOME", str(home))
    server = READERS[client.name](client.config(Profile("work.2")))["maho-work-2"]
    assert server["args"][-4:] == ["mcp", "--launch", "--profile", "work.2"]
    assert server["env"] == {"MAHO_HOME": str(home)}


@pytest.mark.anyio
async def test_a_config_connects(maho):
    maho.start()
    server = READERS["Claude Desktop"](CLIENTS[0].config(maho.profile))["maho"]
    async with Client(StdioServerParameters(**server)) as client:
        status = await client.call_tool("maho_status", {})
    assert status.structured_content["closed_gate"] == "mail_feature_disabled"
