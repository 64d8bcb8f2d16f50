"""Closing the window and quitting, with unsaved changes in a page."""

import asyncio

import pytest

from helper.api.limits import LIMITS
from maho.ui.browser.web import leaving, unsaved
from tests.support.accessibility import barriers
from tests.support.browsing import arrive, button, click_page, evaluate, show
from tests.support.ui import PATIENCE_S


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """However busy the machine is, a page that objects is heard."""
    monkeypatch.setattr(unsaved, "LIMITS", LIMITS._replace(page_objection_s=PATIENCE_S))


def use(browser, site, script):
    browser.press("Ctrl+T")
    show(
        browser, site, "<iframe hidden src='/frame'></iframe>" + button(f"{script}; document.title = 'used'")
    )
    click_page(browser)
    arrive(browser, "used")


def test_closing_and_quitting_ask_first_and_lose_no_tab(browser, site):
    use(browser, site, "onbeforeunload = event => event.preventDefault()")
    use(browser, site, "onbeforeunload = () => 'Unsaved'")
    use(browser, site, "onpagehide = () => { document.title = 'unloaded' }")
    browser.press("Ctrl+Q")
    browser.expect("“used” and 1 other page have changes that may not be saved")
    assert browser.window.tabs.bar.currentIndex() == 1
    assert not barriers(browser.window)
    browser.press("Esc")
    assert browser.window.tabs.current.view.hasFocus()
    assert (browser.has_quit, browser.tab_titles) == (False, ["New tab", "used", "used", "used"])

    evaluate(browser, "onbeforeunload = null")
    actions = {action.text(): action for action in browser.shell.tray.contextMenu().actions()}
    actions["Quit"].trigger()
    browser.expect("“used” has changes")
    assert browser.window.tabs.bar.currentIndex() == 2
    browser.click("Quit")
    assert browser.has_quit

    browser.has_quit = False
    browser.window.close()
    assert browser.window.isVisible()
    browser.click("Close window")
    assert browser.has_quit
    assert not browser.window.isVisible()
    assert len(browser.window.records.saved_tabs()) == 3


def test_a_frame_can_object_but_a_page_that_hangs_cannot_stop_a_quit(browser, site, monkeypatch):
    use(browser, site, "frames[0].onbeforeunload = () => 'Unsaved'")
    browser.press("Ctrl+Q")
    browser.click("Stay")

    hang = "const request = new XMLHttpRequest(); request.open('GET', '/hang', false); request.send()"
    evaluate(browser, f"frames[0].onbeforeunload = () => {{ {hang} }}; 0")
    monkeypatch.setattr(unsaved, "LIMITS", LIMITS._replace(page_objection_s=0.1))
    browser.press("Ctrl+Q")
    browser.wait(lambda: browser.has_quit)


def test_a_page_that_answers_with_a_dialog_is_not_taken_to_hang(browser, site, monkeypatch):
    use(browser, site, "onbeforeunload = () => { alert('Save first'); return 'Unsaved' }")
    ask = leaving.has_unsaved_changes

    async def run_out_of_time_at_the_dialog(page):
        asking = asyncio.ensure_future(ask(page))
        while "Save first" not in browser.text:
            await asyncio.sleep(0.01)
        asking.cancel()
        return False

    monkeypatch.setattr(leaving, "has_unsaved_changes", run_out_of_time_at_the_dialog)
    browser.press("Ctrl+Q")
    browser.wait(lambda: browser.has_quit or browser.controls("Stay"))
    assert not browser.has_quit
