import re
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

import pytest

from helper.accounts.archives import Archive
from helper.api.flags import Flag
from maho.cli.demo_mail import write_demo_maildir

NOW = datetime(2025, 6, 1, 12, tzinfo=UTC)


@pytest.fixture
def mails(tmp_path):
    write_demo_maildir(tmp_path / "demo", NOW)
    archived = sorted(Archive(tmp_path / "demo"), key=lambda mail: mail.received)
    return [(mail, message_from_bytes(mail.raw, policy=policy.default)) for mail in archived]


def test_folders_flags_and_dates(mails):
    assert {mail.folders[0][0] for mail, _ in mails} == {"INBOX", "Sent", "Archive", "Junk"}
    assert {Flag(0), Flag.UNREAD, Flag.STARRED, Flag.ANSWERED} <= {mail.flags for mail, _ in mails}
    assert all(mail.received == message["Date"].datetime.timestamp() for mail, message in mails)


def test_the_newest_mail_is_the_sign_in_code(mails):
    _, message = mails[-1]
    assert "login@fernbank.example" in message["From"]
    assert message["Date"].datetime == NOW - timedelta(minutes=1)
    assert "482916" in message.get_content()


def test_the_trip_is_one_thread_with_quotes(mails):
    trip = [(mail, message) for mail, message in mails if "Lisbon" in message["Subject"]]
    assert [mail.folders[0][0] for mail, _ in trip] == ["INBOX", "Sent", "INBOX", "INBOX"]
    *earlier, last = (message for _, message in trip)
    assert last["References"].split() == [message["Message-ID"] for message in earlier]
    assert "> > > Shall we finally do Lisbon?" in last.get_content()


def test_the_invoice_has_its_attachment(mails):
    [invoice] = [message for _, message in mails if "Invoice" in message["Subject"]]
    [attachment] = invoice.iter_attachments()
    assert "€39.90" in attachment.get_content()


def test_every_domain_is_reserved(mails):
    text = " ".join(f"{message.values()} {message.get_body().get_content()}" for _, message in mails)
    assert set(re.findall(r"(?:@|://)[\w.-]+\.(\w+)", text)) == {"example", "test"}
