from helper.api.setup import Secret
from maho.profile.settings import MAIL_ENABLED
from tests.support.accessibility import barriers
from tests.support.mail_page import MailPage
from tests.support.mails import mail
from tests.support.proxy import Proxy


def test_each_state_says_what_to_do_next(browser, mailbox):
    browser.press("Ctrl+Shift+M")
    browser.expect("Mail is off")
    assert not barriers(browser.window)
    browser.press("Return")
    browser.expect("No account yet")
    browser.press("Return")
    assert browser.tab_titles == ["Mail", "Settings"]

    page = MailPage(browser)
    mailbox.append(mail("Note"))
    with Proxy(mailbox.server.port) as proxy:
        page.add(mailbox, imap=f"imaps://localhost:{proxy.port}")
        page.open()
        page.expect_rows("Note")
    browser.expect("isn't up to date")
    page.keys("/")
    page.type("note")
    browser.expect("Results may be incomplete")
    page.keys("Esc", "Ctrl+A", "E")
    browser.expect("The server will be told")
    page.expect_folder("Outbox, 1 waiting")
    page.go_to("Outbox")
    browser.expect("Move to Archive: 1 change")

    page.add(mailbox, email="other@example.test", password=Secret("wrong"), check=False)
    browser.expect("needs you to sign in")
    browser.click("Sign in…")
    assert browser.control("Password").hasFocus()

    browser.click("Mail page")
    browser.link.settings.set(MAIL_ENABLED, False)
    browser.expect("Mail is off")
    assert not browser.controls("Folders")
