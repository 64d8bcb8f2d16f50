"""Fixtures for tests that run the browser's windows in their own process."""

import os
from contextlib import ExitStack

import pytest
import qasync

from maho.profile.paths import Profile
from maho.ui.app import Application
from tests.support.ui import LOOPBACK_ONLY, Browser, running

os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = LOOPBACK_ONLY


@pytest.fixture(scope="session")
def qapp_cls():
    return Application


@pytest.fixture(scope="session")
def gui_loop(qapp):
    """One for all tests: a dropped loop may be collected on a core's thread, and its timers then crash Qt."""
    with qasync.QEventLoop(qapp) as loop:
        yield loop


@pytest.fixture
def start_browser(gui_loop, qtbot):
    """Starts a browser on the named profile. It stops when the test ends."""
    with running(gui_loop), ExitStack() as browsers:

        def start(name="default", **options):
            browser = Browser(qtbot, gui_loop, Profile(name), **options)
            browsers.callback(browser.stop)
            return browser

        yield start
