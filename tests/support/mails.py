"""Made-up mail for tests."""

import itertools
import mailbox
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP

EPOCH = datetime(2024, 3, 1, 12, tzinfo=UTC)
_serial = itertools.count()


def mail(subject="Hello", body="Hello there.", *, html=None, attachments=(), minute=None, **headers):
    """Headers are keywords (`sender`, `in_reply_to`); None leaves one out. Each mail is the newest."""
    serial = next(_serial)
    defaults = {
        "sender": "Ann Lee <ann@example.org>",
        "to": "me@example.net",
        "date": EPOCH + timedelta(minutes=serial if minute is None else minute),
        "message_id": f"<{serial}@example.org>",
    }
    message = EmailMessage(policy=SMTP.clone(max_line_length=998))
    message["Subject"] = subject
    for name, value in (defaults | headers).items():
        if value is not None:
            message["From" if name == "sender" else name.replace("_", "-").title()] = value
    message.set_content(body)
    if html:
        message.add_alternative(html, subtype="html")
    for filename, content in attachments:
        message.add_attachment(content, maintype="application", subtype="octet-stream", filename=filename)
    return message.as_bytes()


def note(number):
    """The least that a mail can be."""
    return b"Subject: %d\r\n\r\nText\r\n" % number


def numbered(count):
    template = mail("Number NNN", "filler " * 100)
    return (template.replace(b"NNN", b"%d" % number) for number in range(count))


def write_maildir(directory, folders):
    """`folders` maps a name to mails, each bytes or (bytes, Maildir flags)."""
    root = mailbox.Maildir(directory)
    for name, mails in folders.items():
        path = directory if name == "INBOX" else directory / f".{name}"
        if name != "INBOX":
            root.add_folder(name)
        for number, item in enumerate(mails):
            raw, flags = item if isinstance(item, tuple) else (item, "S")
            (path / "cur" / f"1700000000.{number}.test:2,{flags}").write_bytes(raw)
    return directory


def delivered_code(code, domain, *, dmarc="pass", body=None, date=None):
    """A sign-in mail under the headers that a receiving server adds."""
    stamp = (
        f"Authentication-Results: mx.example.net; dmarc={dmarc} header.from={domain}\r\n"
        f"Received: from out.{domain} by mx.example.net with ESMTPS\r\n"
    )
    return stamp.encode() + mail(
        "Sign in",
        body or f"Your verification code is {code}.",
        sender=f"Login <login@{domain}>",
        date=date or datetime.now(UTC),
    )
