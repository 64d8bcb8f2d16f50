import pytest

from tests.support.dovecot import Dovecot
from tests.support.ui_fixtures import gui_loop, qapp_cls, start_browser  # noqa: F401
from tests.support.website import Website


@pytest.fixture
def browser(start_browser):  # noqa: F811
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
