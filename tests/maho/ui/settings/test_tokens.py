import time

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from maho.profile.paths import Profile


@pytest.fixture
def page(browser):
    browser.open_settings("Agents")
    return browser


def begin_token(browser, name, *scopes):
    browser.click("Create token…")
    browser.fill("Token name", name)
    for scope in scopes:
        browser.click(scope)


def enter_code(browser, code):
    browser.fill("Login code", code)
    browser.press("Return")


@pytest.mark.parametrize(
    "leave", [lambda page: page.click("Done"), lambda page: page.open_settings("Features")]
)
def test_a_new_token_s_secret_is_shown_once(page, leave):
    page.expect("No tokens yet")
    begin_token(page, "cron", "mail:read", "mail:modify")
    page.control("Expires").setCurrentText("In 7 days")
    page.press("Return")
    page.wait(page.control("Copy token").hasFocus)
    page.press("Return")
    secret = QGuiApplication.clipboard().text()
    page.expect("mail:read, mail:modify\nAll accounts\nExpires")
    assert "Never used" in page.text

    token = page.core.tokens.use(secret)
    assert (token.name, token.scopes, token.accounts) == ("cron", {"mail:read", "mail:modify"}, None)
    assert round((token.expires - token.created) / 86_400) == 7
    page.expect("Last used")

    leave(page)
    page.open_settings("Agents")
    assert not page.controls("New token")
    assert not any(secret in text.toPlainText() for text in page.window.findChildren(QPlainTextEdit))


def test_a_token_needs_a_fitting_name_and_a_scope(page):
    begin_token(page, "")
    page.click("Create token")
    page.expect("Give the token a name")
    page.fill("Token name", "x" * 101)
    page.click("Create token")
    page.expect("Tick at least one scope")
    page.click("mail:read")
    page.click("Create token")
    page.expect("1 to 100 printable characters")
    assert page.core.tokens.all() == []


def test_sending_brings_drafting_and_no_tick_carries_over(page):
    begin_token(page, "sender", "mail:send")
    (drafting,) = page.controls("mail:draft")
    assert (drafting.isChecked(), drafting.isEnabled()) == (True, False)
    page.press("Esc")

    begin_token(page, "reader", "mail:read")
    page.press("Return")
    assert [token.scopes for token in page.wait(page.core.tokens.all)] == [{"mail:read"}]


def test_a_token_is_held_to_the_ticked_accounts(browser, mailbox):
    browser.turn_mail_on()
    browser.fill_account(mailbox, mailbox.password)
    browser.click("Add account")
    browser.expect("Up to date")
    browser.open_settings("Agents")
    begin_token(browser, "work", "mail:read")
    browser.click("All accounts, and those added later")
    browser.click("Create token")
    browser.expect("Tick at least one account")
    browser.click(mailbox.email)
    browser.click("Create token")
    browser.expect(f"Only {mailbox.email}")
    (token,) = browser.core.tokens.all()
    assert len(token.accounts) == 1


def test_revoking_asks_first_and_works_with_mail_off(page):
    _, secret = page.core.tokens.create("<b>old</b>", ["mail:read"])
    page.click("Revoke…")
    page.click("Cancel")
    assert page.core.tokens.use(secret)
    page.click("Revoke…")
    page.click("Revoke token")
    page.expect("Revoked “<b>old</b>”.")
    page.expect("No tokens yet")
    assert page.core.tokens.use(secret) is None


def test_a_token_is_seen_to_expire(page, monkeypatch):
    token, _ = page.core.tokens.create("brief", ["mail:read"], expires=int(time.time()) + 3600)
    page.expect("Expires")
    monkeypatch.setattr(time, "time", lambda: token.expires)
    page.expect("Expired")


def test_an_unreadable_tokens_file_is_explained(start_browser):
    profile = Profile("default")
    profile.create()
    profile.tokens_file.write_text("{")
    browser = start_browser()
    browser.open_settings("Agents")
    browser.expect("so no token works")


def test_a_login_gets_the_scopes_ticked_after_its_code(page):
    login = page.core.logins.begin("build box")
    page.click("Enter a login code…")
    enter_code(page, "AAAA-AAAA")
    page.expect("No login is waiting with that code")
    assert "build box" not in page.text

    enter_code(page, login.code.lower())
    page.expect("It calls itself “build box”")
    # A second Enter grants nothing, as nothing is ticked.
    page.press("Return")
    page.expect("Tick at least one scope")
    assert page.core.logins.collect(login.secret) is None

    page.click("mail:read")
    page.click("Give access")
    page.expect("“build box” can now collect its token")
    assert not page.controls("New token")
    token = page.core.tokens.use(page.core.logins.collect(login.secret))
    assert (token.name, token.scopes) == ("build box", {"mail:read"})


def test_a_login_that_runs_out_meanwhile_gets_nothing(page):
    login = page.core.logins.begin("slow")
    page.click("Enter a login code…")
    enter_code(page, login.code)
    page.click("mail:read")
    login.deadline = 0
    page.click("Give access")
    page.expect("That login has expired")
    assert page.core.tokens.all() == []
