import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from helper.api.setup import ImportMail
from maho.profile.settings import READ_ALLOWED
from maho.ui.approval.window import PromptWindow
from tests.support.accessibility import barriers
from tests.support.mails import mail, write_maildir
from tests.support.transports import open_gates
from tests.support.window_agent import WindowAgent

NAME = "<b>R&D"
SUBJECT = "<i>Lunch & more"


@pytest.fixture
def agent(browser, tmp_path):
    open_gates(browser.core)
    maildir = write_maildir(tmp_path / "old", {"INBOX": [mail(SUBJECT)]})
    browser.wait(browser.link.spawn(browser.link.ask(ImportMail(str(maildir)))).done)
    with WindowAgent(browser, NAME) as agent:
        yield agent


def headline(browser):
    return browser.control("Agent activity").accessibleDescription()


def tray(browser):
    return {
        action.text().strip(): action
        for action in browser.shell.tray.contextMenu().actions()
        if action.isVisible()
    }


def prompts():
    return [
        window
        for window in QApplication.topLevelWidgets()
        if isinstance(window, PromptWindow) and window.isVisible()
    ]


def test_it_shows_who_reads_what_and_keeps_none_of_it(browser, agent):
    browser.wait(lambda: headline(browser) == NAME)
    assert "<b>R&&D · On this computer" in tray(browser)
    assert "&lt;b&gt;R&amp;D" in browser.control("Agent activity").toolTip()
    (row,) = agent.call("mail_list_emails")["emails"]
    agent.call("mail_list_thread", thread_id=row["thread_id"])
    browser.press("Ctrl+Shift+Y")
    browser.expect(f"Read a thread: “{SUBJECT}”")
    assert any(line.startswith("Read a thread: “<i>Lunch && more”") for line in tray(browser))
    assert not barriers(browser.window)

    agent.begin("mail_extract_otp", wait_s=50)
    browser.expect("Reading now\nGet a sign-in code")
    browser.link.settings.set(READ_ALLOWED, False)
    assert agent.call("mail_get_raw_email", email_id=row["id"]) == "mail_read_consent_required"
    browser.wait(lambda: "sign-in code\n" not in browser.text)
    assert [read.kind for read in browser.core.presence.snapshot().read] == ["Read a thread", "List mail"]

    agent.__exit__()
    browser.expect("No agent is connected")
    browser.wait(lambda: not browser.shell.agents.findChild(QTimer).isActive())
    browser.stop()
    files = [path for path in browser.profile.directory.iterdir() if path.is_file()]
    assert not [path for path in files if b"Lunch" in path.read_bytes()]


def test_one_click_blocks_reads_and_prompts_and_there_is_a_way_back(browser, agent):
    (row,) = agent.call("mail_list_emails")["emails"]
    calls = [
        agent.begin("mail_extract_otp", wait_s=50),
        agent.begin("mail_flag", email_ids=[row["id"]], starred=True),
    ]
    (prompt,) = browser.wait(prompts)
    browser.window.activateWindow()
    browser.wait(browser.window.isActiveWindow)
    browser.click("1 approval waiting")
    browser.wait(prompt.isActiveWindow)
    assert "1 approval waiting" in tray(browser)

    browser.click("Block all agents")
    assert [agent.reply(call) for call in calls] == ["mail_global_policy_denied"] * 2
    browser.wait(lambda: not prompts() and not browser.controls("1 approval waiting"))
    assert headline(browser) == "Agents blocked"

    tray(browser)["Unblock agents…"].trigger()
    assert browser.link.conditions.tools_blocked
    browser.click("Unblock")
    flagging = agent.begin("mail_flag", email_ids=[row["id"]], starred=True)
    browser.wait(prompts)
    browser.link.spawn(browser.link.hide_account(row["account_id"], True))
    assert agent.reply(flagging) == "mail_typed_approval_denied"

    tray(browser)["Block all agents"].trigger()
    assert agent.call("mail_list_emails") == "mail_global_policy_denied"
