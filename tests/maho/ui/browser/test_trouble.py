"""Pages that fail."""

import os
import signal
import ssl

import psutil
import pytest
import trustme
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo

from maho.browsing.records import SavedTab
from tests.support.accessibility import barriers
from tests.support.browsing import arrive, visit
from tests.support.website import Website


def test_a_bad_certificate_blocks(browser):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("localhost").configure_cert(tls)
    with Website(tls) as site:
        browser.visit(f"{site.url}/secret")
        browser.expect("This connection isn't safe")
        browser.expect(f"{site.url}: ERR_CERT_AUTHORITY_INVALID")
        assert not browser.controls("Secure connection")
        assert not barriers(browser.window)
        assert site.requests == []


def test_a_failed_load_says_why_and_can_be_tried_again(browser, site):
    browser.visit("nowhere.test")
    browser.expect("This site can't be found")
    site.pages["/flaky"] = lambda request: None
    browser.visit(f"{site.host}/flaky")
    browser.expect("ERR_EMPTY_RESPONSE")
    assert browser.window.records.history.latest("", 9).result() == []
    site.pages["/flaky"] = lambda request: site.closing.wait()
    asked = len(site.requests)
    browser.click("Try again")
    browser.wait(lambda: len(site.requests) > asked)
    browser.click("Stop")
    browser.expect("ERR_EMPTY_RESPONSE")
    del site.pages["/flaky"]
    browser.click("Try again")
    arrive(browser, "flaky")
    assert browser.control("Not secure")


def test_being_offline_says_so(browser, site):
    """Only pulling the cable makes Chromium report this, so a real failure is given its words."""
    site.pages["/cut"] = lambda request: None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(QWebEngineLoadingInfo, "errorString", lambda _: "net::ERR_INTERNET_DISCONNECTED")
        browser.visit(f"{site.host}/cut")
        browser.expect("You are offline\nCheck your network connection")
    del site.pages["/cut"]
    browser.press("Return")
    arrive(browser, "cut")


def test_a_servers_own_error_page_is_shown(browser, site):
    site.pages["/gone"] = lambda request: request.answer("<title>gone</title>Sorry", 404)
    visit(browser, site, "gone")
    assert browser.window.tabs.current.view.isVisible()


def test_a_tab_with_an_unreadable_trail_still_opens(browser, site):
    browser.window.session.open(SavedTab(f"{site.url}/one", "asleep", b"rubbish", b"rubbish" * 9), 0)
    arrive(browser, "one")


def test_a_crashed_page_comes_back(browser, site):
    visit(browser, site, "one")
    renderer = psutil.Process(browser.window.tabs.current.page.renderProcessPid())
    assert os.getpid() in [parent.pid for parent in renderer.parents()]
    renderer.send_signal(signal.SIGKILL)
    browser.expect("This page crashed")
    browser.press("Return")
    arrive(browser, "one")
    assert len(site.cookies_sent_to("/one")) == 2
