"""The configuration that connects each MCP client to a profile, and where it goes."""

import json
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from maho.profile.launch import command
from maho.profile.paths import DEFAULT, Profile


@dataclass(frozen=True)
class Client:
    name: str
    config: Callable[[Profile], str]
    # What the person does with the config.
    where: str


def client_config(profile: Profile) -> str:
    """The form that most clients read."""
    return _json("mcpServers", profile)


def _claude_code(profile: Profile) -> str:
    variables = [f"--env={name}={value}" for name, value in _environment(profile).items()]
    # --env takes many values, so an option must stand between it and the name.
    adding = ["claude", "mcp", "add", *variables, "--scope", "user", _name(profile)]
    return shlex.join([*adding, "--", *_bridge(profile)])


def _codex(profile: Profile) -> str:
    def toml(value: object) -> str:
        # JSON's strings and arrays are TOML's too, but for escaped surrogate pairs.
        return json.dumps(value, ensure_ascii=False)

    executable, *arguments = _bridge(profile)
    lines = [
        f"[mcp_servers.{_name(profile)}]",
        f"command = {toml(executable)}",
        f"args = {toml(arguments)}",
        *(f"env.{name} = {toml(value)}" for name, value in _environment(profile).items()),
        # Its own 10 s leave little room for starting the browser.
        "startup_timeout_sec = 20",
    ]
    return "\n".join(lines)


def _json(section: str, profile: Profile, **fields: str) -> str:
    executable, *arguments = _bridge(profile)
    server: dict[str, Any] = {**fields, "command": executable, "args": arguments}
    if environment := _environment(profile):
        server["env"] = environment
    return json.dumps({section: {_name(profile): server}}, indent=2)


def _name(profile: Profile) -> str:
    # Clients allow fewer characters in a name than Maho does.
    return (
        "maho" if profile.name == DEFAULT else re.sub(r"[^\w-]", "-", f"maho-{profile.name}", flags=re.ASCII)
    )


def _bridge(profile: Profile) -> list[str]:
    return command(profile, "mcp", "--launch")


def _environment(profile: Profile) -> dict[str, str]:
    """Whatever says where the profile is. Without it, `--launch` would start a blank one."""
    if profile.custom_home:
        return {"MAHO_HOME": str(profile.custom_home)}
    data_home = os.environ.get("XDG_DATA_HOME")
    return {"XDG_DATA_HOME": data_home} if data_home else {}


CLIENTS: Final = (
    Client(
        "Claude Desktop",
        client_config,
        "In Claude, choose Settings > Developer > Edit Config. Add this to claude_desktop_config.json, then"
        " restart Claude.",
    ),
    Client("Claude Code", _claude_code, "Run this in a terminal. It adds Maho to all your projects."),
    Client("Codex", _codex, "Add this to ~/.codex/config.toml, then restart Codex."),
    Client(
        "Cursor",
        lambda profile: _json("mcpServers", profile, type="stdio"),
        "Add this to ~/.cursor/mcp.json.",
    ),
    Client(
        "VS Code",
        lambda profile: _json("servers", profile, type="stdio"),
        "In the Command Palette, run “MCP: Open User Configuration”. Add this to the mcp.json that opens.",
    ),
)
