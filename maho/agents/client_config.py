"""The configuration that connects an MCP client to a profile."""

import json

from maho.profile.launch import command
from maho.profile.paths import DEFAULT, Profile


def client_config(profile: Profile) -> str:
    executable, *arguments = command(profile, "mcp", "--launch")
    server: dict[str, object] = {"command": executable, "args": arguments}
    if profile.custom_home:
        server["env"] = {"MAHO_HOME": str(profile.custom_home)}
    name = "maho" if profile.name == DEFAULT else f"maho-{profile.name}"
    return json.dumps({"mcpServers": {name: server}}, indent=2)
