import os

import pytest

from tests.support.mail_page import MailPage


@pytest.fixture
def mailbox(dovecot):
    """Empty, unlike that of the other UI tests."""
    return dovecot.new_mailbox()


@pytest.fixture
def open_page(start_browser, mailbox, smtp, tmp_path, monkeypatch):
    """Delivers these mails, and opens the Mail page once its one account has them."""
    # Saved attachments go to the downloads folder under it.
    monkeypatch.setenv("HOME", str(tmp_path / "person"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def start(*mails, **account):
        mailbox.deliver_many(mails)
        page = MailPage(start_browser())
        page.account_id = page.add(mailbox, smtp=smtp.url, **account)
        return page.open()

    return start


@pytest.fixture
def no_proxy(monkeypatch, tmp_path):
    """Whatever the machine that runs the tests has."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "SOCKS_SERVER":
            monkeypatch.delenv(name)
    for name in ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"):
        monkeypatch.setenv(name, str(tmp_path))
