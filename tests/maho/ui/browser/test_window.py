import ssl

import pytest
import trustme
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from tests.support.website import Website

FILLS_THE_PAGE = "style='position: fixed; inset: 0; width: 100%; height: 100%'"


def arrive(browser, title):
    browser.wait(lambda: browser.window.windowTitle() == f"{title} – Maho" and browser.controls("Reload"))


def show(browser, site, html):
    site.pages["/page"] = f"<!doctype html><title>page</title>{html}"
    browser.visit(f"{site.host}/page")
    arrive(browser, "page")


def click_page(browser):
    """Chromium drops clicks until it has drawn a frame, so the pointer moves until the page feels it."""
    tab = browser.window.tabs.current
    hovered = []

    def is_felt():
        QTest.mouseMove(tab.view.focusProxy(), QPoint(50 + len(hovered) % 2, 50))
        tab.page.runJavaScript("document.documentElement.matches(':hover')", hovered.append)
        return any(hovered)

    browser.wait(is_felt)
    QTest.mouseClick(tab.view.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(50, 50))


def test_back_forward_and_reload(browser, site):
    back, forward, reload = (browser.controls(name)[0] for name in ("Back", "Forward", "Reload"))
    assert not any(button.isEnabled() for button in (back, forward, reload))
    for name in ("one", "two"):
        browser.visit(f"{site.host}/{name}")
        arrive(browser, name)
    assert browser.tab_titles == ["two"]
    assert not forward.isEnabled()

    browser.click("Back")
    arrive(browser, "one")
    assert browser.control("Address").text() == f"{site.url}/one"
    browser.wait(lambda: not back.isEnabled())
    browser.click("Forward")
    arrive(browser, "two")

    site.pages["/two"] = "<title>changed</title>"
    browser.click("Reload")
    arrive(browser, "changed")
    browser.press("Alt+Left")
    arrive(browser, "one")


def test_stop_ends_a_load(browser, site):
    show(browser, site, "")
    browser.visit(f"{site.host}/hang")
    browser.wait(lambda: site.cookies_sent_to("/hang"))
    browser.click("Stop")
    assert browser.control("Reload")
    assert browser.control("Address").text() == f"{site.url}/page"


def test_tabs_open_switch_move_and_close(browser, site):
    browser.visit(f"{site.host}/one")
    arrive(browser, "one")
    browser.press("Ctrl+T")
    assert browser.control("Address").hasFocus()
    browser.visit(f"{site.host}/two")
    arrive(browser, "two")
    browser.press("Ctrl+,")
    browser.click("New tab")
    assert browser.tab_titles == ["one", "two", "Settings", "New tab"]

    for keys, title in [
        ("Ctrl+Tab", "one"),
        ("Ctrl+2", "two"),
        ("Ctrl+,", "Settings"),
        ("Ctrl+9", "New tab"),
    ]:
        browser.press(keys)
        assert browser.window.windowTitle() == f"{title} – Maho"

    bar = browser.window.tabs.bar
    bar.moveTab(0, 2)
    QTest.mouseClick(bar, Qt.MouseButton.MiddleButton, pos=bar.tabRect(0).center())
    QTest.mouseClick(bar.tabButton(0, QTabBar.ButtonPosition.RightSide), Qt.MouseButton.LeftButton)
    browser.press("Ctrl+W")
    assert browser.tab_titles == ["one"]
    assert browser.control("Address").text() == f"{site.url}/one"
    assert not browser.has_quit
    browser.press("Ctrl+W")
    assert browser.has_quit


def test_a_clicked_link_opens_a_tab_and_an_unasked_popup_does_not(browser, site):
    show(
        browser, site, f"<script>open('/popup')</script><a href=/linked target=_blank {FILLS_THE_PAGE}>go</a>"
    )
    click_page(browser)
    arrive(browser, "linked")
    assert browser.tab_titles == ["page", "linked"]
    assert not site.cookies_sent_to("/popup")


def test_a_title_stays_text(browser, site):
    title = "<b>R&D</b> [*]"
    site.pages["/page"] = f"<title>\u202e{title}</title>"
    browser.visit(f"{site.host}/page")
    browser.wait(lambda: browser.tab_titles == ["<b>R&&D</b> [*]"])
    assert QTextDocumentFragment.fromHtml(browser.window.tabs.bar.tabToolTip(0)).toPlainText() == title
    assert browser.window.windowHandle().title() == f"{title} – Maho"


def test_the_address_hides_a_user_name_and_spares_typing(browser, site):
    browser.visit(f"http://bank.example@{site.host}/one")
    arrive(browser, "one")
    address = browser.control("Address")
    assert address.text() == f"{site.url}/one"

    browser.fill("Address", "half a thought")
    browser.window.tabs.current.page.runJavaScript("location.hash = 'moved'; document.title = 'moved'")
    browser.wait(lambda: browser.window.tabs.current.state.address.endswith("#moved"))
    assert address.text() == "half a thought"
    browser.press("Esc")
    assert address.text() == f"{site.url}/one#moved"


def test_a_bad_certificate_blocks(browser):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("localhost").configure_cert(tls)
    with Website(tls) as site:
        browser.visit(f"{site.url}/secret")
        loads = []
        browser.window.tabs.current.page.loadingChanged.connect(lambda load: loads.append(load.errorString()))
        browser.wait(lambda: "net::ERR_CERT_AUTHORITY_INVALID" in loads)
        assert site.requests == []


def test_permissions_are_denied(browser, site):
    site.pages["/page"] = "<script>Notification.requestPermission().then(it => document.title = it)</script>"
    browser.visit(f"{site.host}/page")
    arrive(browser, "denied")


def test_a_pages_question_never_blocks_the_window(browser, site):
    show(
        browser,
        site,
        f"<button onclick=\"document.title = confirm('<b>Sure?')\" {FILLS_THE_PAGE}>go</button>",
    )
    click_page(browser)
    arrive(browser, "false")
    browser.expect("localhost asked “<b>Sure?”")
    browser.click("Answer OK next time")
    for answer in ("true", "false"):
        click_page(browser)
        arrive(browser, answer)


@pytest.mark.parametrize(("name", "offered"), [("demo", True), ("default", False)])
def test_only_the_demo_offers_a_way_out(start_browser, name, offered):
    assert bool(start_browser(name).controls("Use my own mail")) is offered
