"""What a page can ask of the person, and that it holds up only itself."""

import base64

import pytest
from PySide6.QtCore import QThread, QTimer
from PySide6.QtWidgets import QFileDialog, QLineEdit

from tests.support.accessibility import barriers
from tests.support.browsing import (
    FILLS_THE_PAGE,
    arrive,
    button,
    click_page,
    evaluate,
    reactivate,
    show,
    visit,
)

ASKS = "<script>Notification.requestPermission().then(it => document.title = it)</script>"


@pytest.mark.parametrize(("answer", "result"), [("Allow", "granted"), ("Block", "denied")])
def test_a_permission_is_asked_remembered_and_revoked(browser, site, answer, result):
    site.pages["/ask"] = ASKS
    browser.visit(f"{site.host}/ask")
    browser.expect(f"{site.url} wants to show notifications.")
    assert not barriers(browser.window)
    browser.click(answer)
    arrive(browser, result)
    browser.press("Ctrl+T")
    browser.visit(f"{site.host}/ask")
    arrive(browser, result)

    browser.open_settings("Browser")
    browser.expect(site.url)
    assert not barriers(browser.window.settings)
    browser.click("Forget")
    browser.press("Ctrl+2")
    browser.press("F5")
    browser.expect("wants to show notifications")


def test_allow_is_dead_when_it_appears_and_esc_decides_nothing(browser, site):
    site.pages["/ask"] = ASKS
    browser.visit(f"{site.host}/ask")
    allow = browser.control("Allow")
    browser.press("Ctrl+T")
    browser.press("Ctrl+1")
    assert not allow.isEnabled()
    browser.wait(allow.isEnabled)
    browser.press("F8")
    assert allow.hasFocus()
    browser.press("Esc")
    arrive(browser, "denied")
    assert not browser.window.records.permissions.answers


def test_dialogs_wait_for_their_answers_while_the_window_works(browser, site):
    script = "document.title = [alert('Hi'), confirm('<b>Sure?'), confirm('Really?'), prompt('Who?', 'me')]"
    page = f"<!doctype html><title>page</title>{button(script)}"
    policy = {"Content-Security-Policy": "connect-src 'none'"}
    site.pages["/page"] = lambda request: request.answer(page, headers=policy)
    visit(browser, site, "page")
    click_page(browser)
    browser.expect(f"{site.url} says “Hi”")
    browser.press("Return")
    browser.expect("says “<b>Sure?”")
    assert QThread.currentThread().loopLevel() == 0
    browser.press("Ctrl+,")
    assert browser.control("Settings pages")
    browser.press("Ctrl+1")
    browser.click("OK")
    browser.expect("Really?")
    browser.press("Esc")
    browser.fill("Your answer", "Ann & 100%")
    browser.press("Return")
    arrive(browser, ",true,false,Ann & 100%")


def test_a_pestering_page_can_be_silenced_or_left(browser, site):
    show(browser, site, button("for (n = 1; n < 9; n++) alert(n); document.title = 'done'"))
    click_page(browser)
    for number in (1, 2):
        browser.expect(f"“{number}”")
        browser.click("OK")
    browser.click("Silence this page")
    arrive(browser, "done")

    show(browser, site, button("alert('Stay')"))
    click_page(browser)
    browser.expect("Stay")
    visit(browser, site, "away")

    show(browser, site, button("for (;;) alert('Stay')"))
    click_page(browser)
    browser.expect("Stay")
    browser.visit(f"127.0.0.1:{site.server_port}/elsewhere")
    arrive(browser, "elsewhere")


def test_a_frames_question_is_answered_cancel_until_the_person_agrees(browser, site):
    show(browser, site, "<iframe src=/frame></iframe>")
    question = "frames[0].confirm('Sure?')"
    assert evaluate(browser, question) is False
    browser.click("Answer OK next time")
    assert [evaluate(browser, question) for _ in range(2)] == [True, False]


READS = "this.files[0].text().then(it => document.title = it)"


@pytest.mark.parametrize(
    "html",
    [
        f"<input type=file onchange='{READS}' oncancel='this.remove()' {FILLS_THE_PAGE}>",
        button(
            "it = document.createElement('input'); it.type = 'file';"
            f"it.onchange = function () {{ {READS} }}; it.click()"
        ),
    ],
    ids=["in the page", "made by a script"],
)
def test_a_file_is_uploaded(browser, site, tmp_path, html):
    (file := tmp_path / "note.txt").write_text("its words")
    show(browser, site, html)
    click_page(browser)
    picker = browser.wait(lambda: browser.window.findChild(QFileDialog))
    assert picker.windowTitle() == f"Upload to {site.url}"
    # Nothing may rest on the click that opened the picker, which Chromium soon forgets.
    evaluate(browser, "open('about:blank')?.close()")
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(file))
    picker.accept()
    reactivate(browser)
    arrive(browser, "its words")


@pytest.fixture
def tried(site):
    """The names and passwords that /private is sent."""
    tried = []

    def guard(request):
        given = base64.b64decode((request.headers["Authorization"] or "Basic ")[6:]).decode()
        tried.extend(filter(None, [given]))
        if given == "ann:right":
            request.answer("<title>inside</title>")
        else:
            request.answer("No", 401, {"WWW-Authenticate": 'Basic realm="Your bank"'})

    site.pages["/private"] = guard
    return tried


def test_http_authentication(browser, site, tried):
    browser.visit(f"{site.host}/private")
    for said, password in [
        ("asks for a name and password. They would be sent un", "wrong"),
        ("refused", "right"),
    ]:
        browser.expect(f"{site.url} {said}")
        browser.fill("User name", "ann")
        browser.fill("Password", password)
        browser.press("Return")
    arrive(browser, "inside")
    assert tried == ["ann:wrong", "ann:right"]


def test_a_password_that_comes_before_the_refusal_has_loaded_is_not_lost(browser, site, tried):
    visit(browser, site, "before")
    passwords = ["right", "wrong"]

    def answer_at_once():
        if passwords and browser.controls("User name"):
            for name, text in (("User name", "ann"), ("Password", passwords.pop())):
                (field,) = browser.controls(name)
                field.setText(text)
            field.returnPressed.emit()

    watching = QTimer(browser.window.tabs.current)
    watching.timeout.connect(answer_at_once)
    watching.start(0)
    browser.visit(f"{site.host}/private")
    arrive(browser, "inside")
    assert tried == ["ann:wrong", "ann:right"]
