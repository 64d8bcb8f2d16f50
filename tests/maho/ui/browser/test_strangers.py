"""Frames and other tabs get nothing that was meant for the page, and can't speak in its name."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from maho.ui.browser.web.dialogs import Dialogs
from tests.support.browsing import (
    FILLS_THE_PAGE,
    button,
    click_page,
    evaluate,
    link,
    reactivate,
    show,
    visit,
)


@pytest.fixture
def stranger(site):
    """The same server, as another site."""
    return f"http://127.0.0.1:{site.server_port}"


def test_a_page_cannot_read_the_name_of_its_tabs_channel(browser, site):
    """It outlives the page, so sites could recognise a visitor by it."""
    spy = (
        "seen = []; spy = (owner, name) => { const real = owner[name];"
        " owner[name] = function (...all) { seen.push(String(all)); return real.bind(this)(...all) } };"
        "spy(XMLHttpRequest.prototype, 'open'); spy(XMLHttpRequest.prototype, 'send');"
        "spy(Function.prototype, 'call'); spy(Reflect, 'apply');"
        "Object.defineProperty(XMLHttpRequest.prototype, 'responseText',"
        " {get() { seen.push(this.responseURL); return 'null' }});"
        "alert('Hi'); document.title = 'saw ' + /maho-dialog/.test([seen, alert])"
    )
    show(browser, site, button(spy))
    click_page(browser)
    browser.click("OK")
    browser.wait(lambda: browser.tab_titles != ["page"])
    assert browser.tab_titles == ["saw false"]


@pytest.mark.parametrize("attributes", ["", "sandbox=allow-scripts"])
def test_only_the_pages_own_site_can_use_that_channel(browser, site, stranger, attributes):
    visit(browser, site, "bank")
    channel = browser.window.tabs.current.findChild(Dialogs).objectName()
    site.pages["/frame"] = (
        f"""<script>it = new XMLHttpRequest; it.open('GET', 'maho-dialog:{channel}?["prompt","PIN?",""]');"""
        "it.onerror = () => fetch('/refused'); it.send()</script>"
    )
    evaluate(browser, f"document.body.innerHTML = '<iframe {attributes} src={stranger}/frame></iframe>'")
    browser.wait(lambda: site.cookies_sent_to("/refused") or "PIN?" in browser.text)
    assert "PIN?" not in browser.text


def test_a_frame_with_no_site_is_not_called_this_page(browser, site):
    show(browser, site, """<iframe src="data:text/html,<script>alert('Call us')</script>"></iframe>""")
    browser.expect("“Call us”")
    assert "A frame in this page says" in browser.text


def test_a_frames_popup_and_download_are_not_put_down_to_the_page(browser, site, stranger):
    site.pages["/frame"] = "<script>open('/popup'); onmessage = () => location = '/f.zip'</script>"
    site.pages["/f.zip"] = lambda request: request.answer("x", headers={"Content-Type": "application/zip"})
    show(browser, site, f"<iframe src={stranger}/frame></iframe>")
    browser.expect(f"{site.url} or a frame in it was stopped from opening a pop-up from {stranger}.")

    browser.window.tabs.current.gestures.spend()  # Typing the address paid for one file.
    evaluate(browser, "frames[0].postMessage('', '*')")
    browser.expect(f"{site.url} or a frame in it wants to download f.zip from {stranger}.")


def test_a_frame_that_takes_the_keyboard_does_not_get_the_upload(browser, site, stranger, tmp_path):
    (file := tmp_path / "passport.txt").write_text("private")
    site.pages["/frame"] = (
        "<input id=mine type=file onchange='fetch(`/got`)' oncancel='fetch(`/none`)'><script>"
        "onmessage = () => { mine.focus(); fetch('/ready') };"
        "onkeyup = () => mine.click(); mine.addEventListener('cancel', () => fetch('/none'), true)</script>"
    )
    show(browser, site, f"<iframe src={stranger}/frame></iframe><input type=file {FILLS_THE_PAGE}>")
    click_page(browser)
    picker = browser.wait(lambda: browser.window.findChild(QFileDialog))
    evaluate(browser, "frames[0].postMessage('', '*')")
    browser.wait(lambda: site.cookies_sent_to("/ready"))
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(file))
    picker.accept()
    reactivate(browser)
    browser.wait(lambda: site.cookies_sent_to("/got") or site.cookies_sent_to("/none"))
    assert not site.cookies_sent_to("/got")
    assert not [one for one in browser.window.findChildren(QFileDialog) if one.isVisible()]


def challenge(request):
    request.answer("No", 401, {"WWW-Authenticate": 'Basic realm="x"'})


def test_another_sites_password_bar_does_not_take_the_keyboard(browser, site, stranger):
    site.pages["/private"] = challenge
    show(browser, site, f"<input autofocus><iframe src={stranger}/private></iframe>")
    browser.expect(f"{stranger} asks for a name and password")
    assert not browser.control("User name").hasFocus()


def test_allow_is_dead_after_full_screen_moves_it(browser, site):
    show(browser, site, button("Notification.requestPermission(); document.body.requestFullscreen()"))
    click_page(browser)
    browser.expect("fills the screen")
    allow = browser.control("Allow")
    browser.window.full_screen.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    assert not allow.isEnabled()
    browser.press("Esc")


def test_a_link_opens_the_web_in_a_new_tab_but_never_a_file(browser, site):
    show(browser, site, link(Path(__file__).as_uri()))
    click_page(browser, Qt.MouseButton.MiddleButton)
    browser.wait(lambda: evaluate(browser, "navigator.userActivation.hasBeenActive"))
    evaluate(browser, "document.links[0].href = '/web'")
    click_page(browser, Qt.MouseButton.MiddleButton)
    browser.wait(lambda: "web" in browser.tab_titles)
    assert not [tab for tab in browser.window.tabs.all if tab.state.address.startswith("file:")]
