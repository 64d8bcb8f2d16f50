"""The real switches, as the `mcp` package's client sees them through the real bridge."""

import json
import queue
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp_types import ToolListChangedNotification

from maho.agents.catalogue import TOOLS
from tests.support.ui import PATIENCE_S

NO_MAIL_TOOLS = {"maho_status"}
WITHOUT_READING = {"maho_status", *(name for name, tool in TOOLS.items() if not tool.reads_mail)}
EVERY_TOOL = {"maho_status", *TOOLS}


class Agent:
    """It runs on a thread of its own, and learns of changes only from list_changed."""

    def __init__(self, portal):
        self._portal = portal
        self._announcements = queue.Queue()

    @contextmanager
    def connected(self, home):
        bridge = StdioServerParameters(
            command=sys.executable, args=["-m", "maho", "mcp"], env={"MAHO_HOME": str(home)}
        )
        client = Client(bridge, mode="legacy", message_handler=self._on_message)
        with self._portal.wrap_async_context_manager(client) as self._client:
            yield self

    def tools(self):
        return {tool.name for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, name):
        return self._portal.call(self._client.call_tool, name)

    def learns_of(self, tools):
        while self._announcements.get(timeout=PATIENCE_S):
            if self.tools() == tools:
                return True
        return False

    async def _on_message(self, message):
        if isinstance(message, ToolListChangedNotification):
            self._announcements.put(message)


@pytest.fixture
def agent(browser, maho_home):
    with start_blocking_portal() as portal, Agent(portal).connected(maho_home) as agent:
        yield agent


def test_tools_come_and_go_with_the_switches(browser, agent):
    assert agent.tools() == NO_MAIL_TOOLS
    browser.open_settings("Agents")
    browser.expect("no mail tools: Mail is off")
    browser.turn_mail_on()
    browser.open_settings("Agents")
    browser.expect("Agents can't read mail. They get 10 tools that act only with your typed approval.")
    assert agent.tools() == WITHOUT_READING

    browser.click("Allow AI to read Mail")
    assert agent.learns_of(EVERY_TOOL)
    browser.expect("tools that read mail, and 11 tools that act only with your typed approval.")

    for page, switch, reason in [
        ("Agents", "Block all agent tools", "mail_global_policy_denied"),
        ("Agents", "Allow AI to read Mail", "mail_read_consent_required"),
        ("Features", "Mail", "mail_feature_disabled"),
    ]:
        browser.open_settings(page)
        browser.click(switch)
        assert agent.learns_of(WITHOUT_READING if "consent" in reason else NO_MAIL_TOOLS)
        with pytest.raises(MCPError) as denial:
            agent.call("mail_list_accounts")
        assert (denial.value.code, denial.value.message) == (-32008, reason)

        browser.click(switch)
        assert agent.learns_of(EVERY_TOOL)
        assert agent.call("mail_list_accounts").structured_content == {"accounts": []}


def test_consent_can_be_given_by_keyboard_alone(browser):
    for keys in ("Ctrl+,", "Down", "Tab", "Space"):
        browser.press(keys)
    assert "sign-in codes and password reset links" in browser.text
    assert json.loads(browser.profile.settings_file.read_text()) == {"maho.ai.mail_read_allowed": True}


def test_the_time_to_approve_is_stored_once_it_is_typed_whole(browser):
    browser.open_settings("Agents")
    browser.fill("Time to approve", 120)
    assert not browser.profile.settings_file.exists()
    browser.press("Return")
    assert json.loads(browser.profile.settings_file.read_text()) == {"maho.ai.approval_timeout_s": 120}
