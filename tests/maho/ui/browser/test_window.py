import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QTabBar

from tests.support.accessibility import barriers
from tests.support.browsing import (
    arrive,
    button,
    choose,
    click_page,
    evaluate,
    link,
    press_menu_key,
    show,
    visit,
)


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
    browser.wait(lambda: browser.control("Address").text() == f"{site.url}/page")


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


def test_tabs_move_close_and_come_back_by_keyboard(browser, site):
    visit(browser, site, "one", "two")
    browser.press("Ctrl+,")
    browser.press("Ctrl+T")
    browser.press("Ctrl+Shift+PgUp")
    assert browser.tab_titles == ["two", "New tab", "Settings"]
    press_menu_key(browser.window.tabs.bar)
    choose(browser, "Close other tabs")
    assert browser.tab_titles == ["New tab"]

    browser.press("Ctrl+Shift+T")
    browser.wait(lambda: browser.window.web.front)
    arrive(browser, "two")
    assert browser.tab_titles == ["two", "New tab"]
    browser.click("Back")
    arrive(browser, "one")


def test_tab_walks_the_toolbar_from_left_to_right(browser):
    toolbar, places = browser.window.toolbar, []
    browser.press("Ctrl+L")
    while toolbar.isAncestorOf(focused := browser.window.focusWidget()):
        places.append(focused.mapTo(toolbar, QPoint()).x())
        browser.press("Tab")
    assert places == sorted(places)
    assert (
        len(places)
        == sum(
            one.isVisible() and one.mapTo(toolbar, QPoint()).x() > places[0]
            for one in toolbar.findChildren(QAbstractButton)
        )
        + 1
    )


def test_many_tabs_fit_a_small_window(browser):
    browser.window.resize(720, 480)
    browser.press("Ctrl+,")
    for _ in range(30):
        browser.press("Ctrl+T")
    bar = browser.window.tabs.bar
    browser.wait(lambda: bar.rect().contains(bar.tabRect(30).center()))
    assert browser.window.width() == 720
    browser.press("Ctrl+Shift+E")
    choose(browser, "Settings")
    assert bar.currentIndex() == 0


def test_a_tab_shows_its_pages_icon(browser, site):
    picture = "<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'>"
    picture += "<path fill='red' d='M0 0h16v16H0'/></svg>"
    site.pages["/icon.svg"] = lambda request: request.answer(
        picture, headers={"Content-Type": "image/svg+xml"}
    )
    show(browser, site, "<link rel=icon href=/icon.svg>")
    bar = browser.window.tabs.bar
    browser.wait(lambda: bar.tabIcon(0).pixmap(16).toImage().pixelColor(8, 8).name() == "#ff0000")


def test_find_counts_and_steps(browser, site):
    show(browser, site, "apple Apple pineapple")
    browser.press("Ctrl+F")
    browser.fill("Find in page", "apple")
    browser.expect("1 of 3")
    browser.press("Return")
    browser.expect("2 of 3")
    browser.press("Shift+F3")
    browser.expect("1 of 3")
    browser.click("Match case")
    browser.expect("of 2")
    assert not barriers(browser.window)
    browser.fill("Find in page", "pear")
    browser.expect("No matches")
    browser.press("Esc")
    assert not browser.controls("Find in page")


def test_zoom_belongs_to_the_site(browser, site):
    def zoom_is(factor):
        browser.wait(lambda: evaluate(browser, "devicePixelRatio") == factor)

    visit(browser, site, "one")
    browser.press("Ctrl+=")
    browser.press("Ctrl+=")
    zoom_is(1.25)
    browser.visit(f"127.0.0.1:{site.server_port}/other")
    arrive(browser, "other")
    zoom_is(1)
    browser.press("Ctrl+T")
    visit(browser, site, "two")
    zoom_is(1.25)
    browser.click("Reset zoom from 125%")
    zoom_is(1)


def test_a_link_shows_its_target_and_has_a_menu(browser, site):
    show(browser, site, link(f"http://bank.example@{site.host}/linked"))
    click_page(browser, Qt.MouseButton.RightButton)
    browser.expect(f"{site.url}/linked")
    choose(browser, "Open link in new tab")
    browser.wait(lambda: browser.tab_titles == ["page", "linked"])


@pytest.mark.parametrize("way_out", ["Esc", "Ctrl+L", "Ctrl+T"])
def test_full_screen_has_ways_out(browser, site, way_out):
    show(browser, site, button("onkeydown = it => it.preventDefault(); this.requestFullscreen()"))
    click_page(browser)
    browser.expect(f"{site.url} fills the screen")
    assert browser.window.isFullScreen()
    assert not browser.controls("Address")
    browser.press(way_out)
    assert browser.control("Address")
    assert not browser.window.isFullScreen()
    browser.press("Ctrl+1")
    browser.wait(lambda: evaluate(browser, "document.fullscreenElement === null"))
