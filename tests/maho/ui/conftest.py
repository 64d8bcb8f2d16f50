import os
from contextlib import ExitStack

import pytest
import qasync

from maho.profile.paths import Profile
from maho.ui.app import Application
from tests.support.dovecot import Dovecot
from tests.support.ui import LOOPBACK_ONLY, Browser, running
from tests.support.website import Website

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


@pytest.fixture
def browser(start_browser):
    return start_browser()


@pytest.fixture
def site():
    with Website() as website:
        yield website


@pytest.fixture(scope="session")
def imap_server():
    with Dovecot() as server:
        yield server


@pytest.fixture
def mailbox(imap_server):
    """It holds three unread mails."""
    mailbox = imap_server.new_mailbox()
    mailbox.deliver_many(b"From: ann@example.test\r\nSubject: Note %d\r\n\r\nHello\r\n" % n for n in range(3))
    return mailbox
