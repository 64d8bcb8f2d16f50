"""Writes the made-up mail of `maho demo` as a Maildir."""

import tomllib
from collections.abc import Mapping
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from importlib.resources import files
from pathlib import Path
from typing import Any

# One table of resources/demo/mail.toml, which explains the keys.
Entry = Mapping[str, Any]


def write_demo_maildir(directory: Path, now: datetime) -> None:
    """Fills a new or empty `directory` with mail dated shortly before `now`."""
    entries = tomllib.loads((files("resources") / "demo" / "mail.toml").read_text(encoding="utf-8"))
    user = entries.pop("user")
    written: dict[str, EmailMessage] = {}
    for name, entry in entries.items():
        # In Unix time, so that a change of clocks doesn't shift it.
        seconds = int(now.timestamp() - timedelta(**entry["ago"]).total_seconds())
        parent = written[entry["replies_to"]] if "replies_to" in entry else None
        date = datetime.fromtimestamp(seconds, now.tzinfo)
        written[name] = _compose(name, {"from": user, "to": user, **entry}, date, parent)

        folder = directory / f".{entry['folder']}" if "folder" in entry else directory
        for part in ("cur", "new", "tmp"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        # `mailbox.Maildir` would put the present time in the name, where readers look for the arrival time.
        file_name = f"{seconds}.{name}.demo:2,{''.join(sorted(entry.get('flags', '')))}"
        (folder / "cur" / file_name).write_bytes(bytes(written[name]))


def _compose(name: str, entry: Entry, date: datetime, parent: EmailMessage | None) -> EmailMessage:
    mail = EmailMessage(SMTP)
    for header in ("from", "to", "cc", "subject"):
        if header in entry:
            mail[header.title()] = entry[header]
    mail["Date"] = date
    mail["Message-ID"] = f"<{name}@demo.maho.example>"
    for header, value in entry.get("headers", {}).items():
        mail[header] = value

    if parent:
        mail["Subject"] = "Re: " + parent["Subject"].removeprefix("Re: ")
        mail["In-Reply-To"] = parent["Message-ID"]
        mail["References"] = f"{parent.get('References', '')} {parent['Message-ID']}".strip()
        mail.set_content(f"{entry['text']}\n{_quotation(parent)}")
    elif "html" in entry:
        mail.set_content(entry["html"], subtype="html")
    else:
        mail.set_content(entry["text"])

    if attachment := entry.get("attachment"):
        mail.add_attachment(attachment["text"], subtype=attachment["type"], filename=attachment["filename"])
    return mail


def _quotation(mail: EmailMessage) -> str:
    text = next(part for part in mail.walk() if not part.is_multipart()).get_content()
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in text.splitlines())
    return f"On {mail['Date'].datetime:%a, %d %b %Y at %H:%M}, {mail['From']} wrote:\n{quoted}"
