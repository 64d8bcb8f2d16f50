"""Pages with unsaved changes."""

import pytest

from tests.support.accessibility import barriers
from tests.support.browsing import arrive, button, click_page, evaluate, show

UNSAVED = "has changes that may not be saved"


def use(browser, site, script):
    show(browser, site, button(f"{script}; document.title = 'used'"))
    click_page(browser)
    arrive(browser, "used")


def expect_question(browser):
    browser.expect(UNSAVED)
    # Chromium ignores another attempt until the page has heard how this one ended.
    evaluate(browser, "0")


@pytest.fixture
def edited(browser, site):
    use(browser, site, "onbeforeunload = event => event.preventDefault()")


@pytest.mark.usefixtures("edited")
def test_closing_asks_first(browser):
    browser.press("Ctrl+T")
    browser.window.tabs.bar.tabCloseRequested.emit(0)
    expect_question(browser)
    assert not barriers(browser.window)
    browser.press("Esc")
    assert UNSAVED not in browser.text
    browser.press("Ctrl+W")
    expect_question(browser)
    browser.press("Return")
    assert browser.tab_titles == ["New tab"]


@pytest.mark.usefixtures("edited")
def test_a_page_cannot_keep_its_tab_open(browser):
    browser.window.open_tab()
    browser.press("Ctrl+1")
    browser.press("Ctrl+W")
    expect_question(browser)
    evaluate(browser, "location = '/away'")
    browser.press("Ctrl+W")
    assert browser.tab_titles == ["New tab"]


@pytest.mark.usefixtures("edited")
def test_a_typed_address_asks_first(browser, site):
    browser.visit(f"{site.host}/away")
    expect_question(browser)
    browser.click("Stay")
    browser.wait(lambda: browser.control("Address").text() == f"{site.url}/page")
    assert browser.controls("Not secure")
    browser.visit(f"{site.host}/away")
    expect_question(browser)
    browser.click("Leave page")
    arrive(browser, "away")


@pytest.mark.usefixtures("edited")
def test_a_pages_own_way_out_works_the_second_time(browser):
    evaluate(browser, "location = '/away'")
    browser.click("Allow leaving")
    evaluate(browser, "location = '/away'")
    arrive(browser, "away")


@pytest.mark.parametrize("script", ["", "onbeforeunload = () => { for (;;) alert() }"])
def test_a_page_that_does_not_object_closes_and_can_come_back(browser, site, script):
    browser.press("Ctrl+T")
    use(browser, site, script)
    browser.press("Ctrl+W")
    browser.wait(lambda: browser.tab_titles == ["New tab"])
    browser.press("Ctrl+Shift+T")
    arrive(browser, "page")
