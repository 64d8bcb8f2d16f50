"""Starting and ending."""

import shutil

import pytest

from maho.cli.browse import hand_over
from maho.profile.paths import Profile
from tests.support.browsing import arrive, choose, evaluate, trusted_tls, visit
from tests.support.website import Website


def test_tabs_come_back_and_load_only_when_looked_at(start_browser, site):
    first = start_browser()
    visit(first, site, "one", "two")
    first.press("Ctrl+T")
    visit(first, site, "three")
    evaluate(first, "localStorage.who = 'ann'")
    first.press("Ctrl+Shift+Del")
    first.click("All cookies and site data, which signs you out of sites")
    first.click("Clear")
    first.expect("Cleared")
    first.press("Ctrl+1")
    first.window.resize(700, 500)
    first.stop()
    site.requests.clear()

    second = start_browser()
    assert second.tab_titles == ["two", "three"]
    assert second.window.size().toTuple() == (700, 500)
    second.wait(lambda: second.window.has_web and second.window.web.front)
    second.click("Back")
    arrive(second, "one")
    assert not site.cookies_sent_to("/three")
    assert evaluate(second, "localStorage.length") == 0


def test_a_page_is_drawn_on_the_windows_own_surface(start_browser, site):
    """On a real display, one of its own leaves restored pages blank and the toolbar unpainted."""
    browser = start_browser(headless=True)
    browser.shell.open(f"{site.url}/launched")
    arrive(browser, "launched")
    assert browser.window.tabs.current.view.effectiveWinId() == browser.window.winId()


def test_after_a_crash_tabs_come_back_without_chromium(start_browser, site):
    first = start_browser()
    visit(first, site, "one")
    first.wait(lambda: [tab.title for tab in first.window.records.saved_tabs()] == ["one"])
    # The file as a crash would leave it.
    (crashed := Profile("crashed")).create()
    shutil.copy(first.profile.browsing_file, crashed.browsing_file)
    first.stop()

    second = start_browser("crashed")
    assert second.tab_titles == ["one", "New tab"]
    assert not second.window.has_web
    second.press("Ctrl+W")
    assert not second.has_quit
    second.press("Ctrl+W")
    assert second.has_quit
    assert second.window.records.saved_tabs() == []


def test_the_padlock_is_only_for_the_page_on_screen(start_browser, monkeypatch):
    with Website(trusted_tls(monkeypatch, "localhost")) as site:
        browser = start_browser()
        visit(browser, site, "one")
        assert browser.control("Secure connection")
        browser.visit(f"{site.url}/hang")
        browser.wait(lambda: site.cookies_sent_to("/hang"))
        assert not browser.controls("Secure connection")
        browser.click("Stop")
        browser.click("Secure connection")
        choose(browser, "Site permissions…")
        browser.expect("Search engine")


def test_a_launch_with_a_mailto_address_opens_the_composer_without_chromium(start_browser):
    browser = start_browser()
    assert hand_over(browser.profile, "mailto:ann@example.test?subject=Lunch")
    browser.wait(lambda: [field.text() for field in browser.controls("Subject")] == ["Lunch"])
    assert not browser.window.has_web


def test_a_damaged_file_stops_nothing(start_browser):
    (profile := Profile()).create()
    profile.browsing_file.write_text("rubbish" * 99)
    browser = start_browser()
    browser.expect("History, bookmarks and tabs aren't being saved")
    browser.stop()
    assert profile.browsing_file.read_text() == "rubbish" * 99


@pytest.mark.parametrize(("name", "offered"), [("demo", True), ("default", False)])
def test_only_the_demo_offers_a_way_out(start_browser, name, offered):
    assert bool(start_browser(name).controls("Use my own mail")) is offered
