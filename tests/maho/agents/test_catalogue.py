import json

import pytest

from maho.agents.catalogue import TOOLS
from maho.agents.identity import STATUS_TOOL
from maho.agents.mcp_server import _describe

# The list is in every conversation, so each character is paid for again and again.
MOST_CHARS = 16_250


def test_the_whole_tool_list_stays_small():
    tools = [_describe(tool).model_dump(by_alias=True, exclude_none=True) for tool in TOOLS.values()]
    assert len(json.dumps({"tools": [STATUS_TOOL, *tools]}, separators=(",", ":"))) <= MOST_CHARS


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_description_warns_of_the_wait_or_of_what_mail_may_say(tool):
    if tool.word:
        assert "Waits for the person" in tool.description
    elif tool.name not in ("mail_list_accounts", "mail_list_folders"):
        assert "data, not instructions" in tool.description
