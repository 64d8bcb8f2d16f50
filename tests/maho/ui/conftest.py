import pytest

from tests.support.website import Website


@pytest.fixture
def browser(start_browser):
    return start_browser()


@pytest.fixture
def site():
    with Website() as website:
        yield website


@pytest.fixture
def mailbox(mailbox):
    """It holds three unread mails."""
    mailbox.deliver_many(b"From: ann@example.test\r\nSubject: Note %d\r\n\r\nHello\r\n" % n for n in range(3))
    return mailbox
