from PySide6.QtWidgets import QPlainTextEdit

from maho.agents.identity import SHELL_CLIENT
from maho.ui.settings.account_card import AccountCard
from tests.support.accessibility import barriers
from tests.support.mails import mail, write_maildir
from tests.support.window_agent import WindowAgent


def tab_to(browser, name):
    control = browser.control(name)
    for _ in range(60):
        if control.hasFocus():
            return
        browser.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def test_the_guide_leads_by_keyboard_to_a_connected_agent(start_browser, tmp_path):
    browser = start_browser()
    tab_to(browser, "Step 1, next: Turn on Mail")
    browser.press("Tab")
    browser.press("Space")
    browser.control("Step 1, done: Turn on Mail")

    tab_to(browser, "Import mail…")
    browser.press("Space")
    browser.fill("File or folder", write_maildir(tmp_path / "old", {"INBOX": [(mail(), "")]}))
    browser.press("Return")
    browser.control("Step 2, done: Add an account, or import mail")
    browser.expect("Imported 1 message")

    tab_to(browser, "Step 3, next: Let agents read it")
    browser.press("Shift+Tab")
    assert browser.window.findChild(AccountCard).isAncestorOf(browser.window.focusWidget())
    browser.expect("sign-in codes and password reset links")
    tab_to(browser, "Allow AI to read Mail")
    browser.press("Space")
    browser.expect("Claude Desktop and Codex, need a restart")
    assert '"mcp"' in QPlainTextEdit.toPlainText(browser.control("Client configuration"))
    assert not barriers(browser.window)

    with WindowAgent(browser, SHELL_CLIENT) as shell:
        shell.call("maho_status")
    assert not browser.core.presence.has_met_agent
    with WindowAgent(browser):
        browser.control("Step 4, done: Connect an agent")
    browser.expect("All set")
    browser.press("Ctrl+Shift+X")
    browser.expect("Agents are blocked")
    assert "All set" not in browser.text

    browser.stop()
    browser = start_browser()
    assert "Welcome" not in browser.text
    browser.expect("1 unread")


def test_the_guide_can_be_hidden_and_outlives_its_tab(browser):
    browser.press("Ctrl+T")
    browser.click("Hide this guide")
    browser.control("Finish setting up")
    browser.press("Ctrl+W")
    browser.click("Finish setting up")
    browser.expect("Welcome to Maho")
