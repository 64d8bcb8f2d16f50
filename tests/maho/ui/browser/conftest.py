"""Chromium is dear to start, so the tests of a module share one window."""

import pytest
from pytestqt.qtbot import QtBot

from maho.profile.paths import Profile
from tests.support.browsing import reactivate
from tests.support.ui import Browser, running


@pytest.fixture(scope="module")
def shared_browser(gui_loop, request, tmp_path_factory):
    with running(gui_loop):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("MAHO_HOME", str(tmp_path_factory.mktemp("home")))
            browser = Browser(QtBot(request), gui_loop, Profile())
        yield browser
        browser.stop()


@pytest.fixture
def browser(shared_browser):
    """With one new tab, and nothing remembered."""
    reactivate(shared_browser)
    yield shared_browser
    window = shared_browser.window
    used = list(window.tabs.all)
    window.open_tab()
    window.tabs.close(*used)
    window.resize(1120, 780)
    window.session.forget_closed()
    window.records.history.clear(since=0)
    window.records.permissions.clear()
    window.records.zooms.clear()
