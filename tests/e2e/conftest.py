import pytest

from tests.support.mails import mail
from tests.support.office import Office
from tests.support.smtp import SmtpServer


@pytest.fixture
def office(maho, mailbox, start_browser, tmp_path, monkeypatch):
    """One synced account that holds three unread mails, with `agent` connected and `ids` by subject."""
    # Saved attachments go to the downloads folder under it.
    monkeypatch.setenv("HOME", str(tmp_path / "person"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    mailbox.deliver_many(
        [
            mail("Lease", "Please sign by Friday.", to=mailbox.email, attachments=[("lease.pdf", b"%PDF")]),
            mail("Sale", sender="Shop <deals@shop.example>"),
            mail("Last chance", sender="Shop <deals@shop.example>"),
        ]
    )
    with SmtpServer(mailbox) as smtp:
        maho.open_gates()
        maho.add(mailbox, "--smtp", smtp.url)
        with Office(maho, start_browser(headless=True), mailbox, smtp) as office:
            agent = office.agent = office.connect()
            while (account := agent("mail_list_accounts").result()["accounts"][0])["state"] != "ok":
                assert account["state"] == "syncing", account
            office.account_id = account["id"]
            office.ids = {row["subject"]: row["id"] for row in agent("mail_list_emails").result()["emails"]}
            yield office
