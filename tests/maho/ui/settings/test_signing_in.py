"""Addresses that are looked up here are in the provider table and never submitted, so no server is asked."""

import httpx2
import pytest
from PySide6.QtGui import QDesktopServices, QGuiApplication

from helper.api import oauth
from helper.api.writes import Commit, ProposeAccount
from tests.support.oidc import visit


@pytest.fixture
def browser(browser):
    browser.turn_mail_on()
    return browser


@pytest.fixture
def opened(monkeypatch):
    """What the system's browser is asked to open."""
    urls = []
    monkeypatch.setattr(
        QDesktopServices, "openUrl", lambda url: urls.append(url.toEncoded().toStdString()) or True
    )
    return urls


def continue_with(browser, email):
    browser.click("Add account…")
    browser.fill("Email address", email)
    browser.press("Return")
    browser.expect("Found in Maho's record of")


def test_a_known_provider_fills_the_form_and_says_what_it_wants(browser, opened):
    continue_with(browser, "ann@icloud.com")
    shown = [browser.control(name).text() for name in ("IMAP server", "SMTP server", "SMTP port")]
    assert shown == ["imap.mail.me.com", "smtp.mail.me.com", "587"]
    assert browser.control("SMTP security").currentText() == "STARTTLS"
    assert browser.control("Password").hasFocus()
    browser.expect("iCloud needs an app password")
    browser.click("How…")
    assert opened == ["https://support.apple.com/102654"]
    browser.press("Esc")

    continue_with(browser, "ann@outlook.com")
    browser.expect("This needs an OAuth client")
    assert not browser.controls("Password")
    browser.fill("Microsoft client ID", "id")
    browser.wait(lambda: "This needs an OAuth client" not in browser.text)


def test_an_agents_account_is_signed_in_to_in_the_system_browser(browser, opened, oidc, monkeypatch):
    mailbox = oidc.dovecot.new_mailbox()
    monkeypatch.setattr(oauth, "ISSUERS", [oidc.issuer])
    browser.fill("Microsoft client ID", oidc.client.id)

    async def add():
        prepared = await browser.link.ask(ProposeAccount(mailbox.email, mailbox.url))
        await browser.link.ask(Commit(prepared.plan))

    browser.link.spawn(add())
    browser.expect("Needs sign-in")
    browser.click("Sign in…")
    browser.expect("Microsoft's token goes to localhost.")
    browser.click("Sign in")
    browser.click("Copy address")
    assert QGuiApplication.clipboard().text() == opened[0]
    browser.click("Cancel")

    browser.click("Sign in…")
    browser.click("Sign in")
    browser.wait(lambda: len(opened) == 2)
    with pytest.raises(httpx2.ConnectError):  # Cancelling closed the first listener.
        visit(oidc.consent(opened[0], mailbox.email))
    oidc.browse(opened[1], mailbox.email)
    browser.expect("the sign-in is kept only until Maho quits")
    browser.expect("Up to date")

    browser.kill_helper()
    mailbox.append(b"Subject: Later\r\n\r\nHello\r\n")
    browser.expect("Up to date · 1 message")
