"""Results for people, chosen by their shape. What they asked for goes to stdout, and remarks to stderr."""

import json
import sys
from base64 import b64decode
from collections.abc import Sequence
from datetime import datetime
from typing import Final

from bridge.protocol import Json
from maho.cli.terminal import inert, note, one_line, print_table

_SENDER_CHARS: Final = 40
_MARKS: Final = {"unread": "U", "starred": "*", "answered": "R", "draft": "D", "attachment": "@"}
_COLUMNS: Final = {
    "accounts": ("id", "name", "email", "messages", "unread", "state", "error"),
    "folders": ("id", "account_id", "role", "messages", "unread", "name"),
    "groups": ("count", "unread", "key"),
}
_ABOUT_A_MAIL: Final = ("id", "from", "to", "cc", "bcc", "reply_to", "date", "subject", "labels", "flags")


def show(result: Json) -> None:
    if "total_unread" in result:
        _show_table(result, "accounts")
        print()
        _show_emails(result)
    elif "emails" in result:
        _show_emails(result)
    elif "groups" in result:
        _show_counts(result)
    elif key := next((key for key in _COLUMNS if key in result), None):
        _show_table(result, key)
    elif "base64" in result:
        _show_source(b64decode(result["base64"]))
    elif "body" in result:
        _show_mail(result)
    elif "text" in result:
        print(inert(result["text"]))
        for warning in result.get("warnings", ()):
            note(warning)
    elif "image" in result:
        _show_picture(result["image"])
    elif "found" in result:
        _show_code(result)
    elif "draft_id" in result:
        _show_draft(result)
    else:
        _show_fields(result, [key for key in result if key != "incomplete"])
    for gap in result.get("incomplete", ()):
        note(f"Incomplete: {gap['account_id']}: {gap['reason']}")


def note_cursor(cursor: str) -> None:
    note(f"To go on from here, add --cursor={cursor}")


def _show_table(result: Json, key: str) -> None:
    columns = [c for c in _COLUMNS[key] if any(row.get(c) is not None for row in result[key])]
    if not columns:
        note(f"No {key}.")
        return
    print_table([c.upper() for c in columns], [[_cell(row.get(c)) for c in columns] for row in result[key]])


def _show_counts(result: Json) -> None:
    if not result["groups"]:
        print(result["total"])
        return
    _show_table(result, "groups")
    more = " For more groups, add --limit N or --all." if result.get("next_cursor") else ""
    note(f"{result['total']:,} in all, {result['unread']:,} unread.{more}")


def _show_emails(result: Json) -> None:
    emails = result["emails"]
    if not emails:
        note("No mail.")
    elif "body" in emails[0]:
        for email in emails:
            _show_mail(email)
            print()
    else:
        print_table(["ID", "DATE", "FLAGS", "FROM", "SUBJECT"], map(_email_row, emails))
    if result.get("next_cursor") and "total" in result:
        total = f"{result['total']:,}{'+' if result.get('total_capped') else ''}"
        note(f"{len(emails):,} of {total}. For more, add --limit N or --all.")
    elif result.get("next_cursor"):
        note_cursor(result["next_cursor"])


def _email_row(email: Json) -> list[str]:
    sender = email["from"]
    if len(sender) > _SENDER_CHARS:  # The end of the address says most about who it is.
        sender = "…" + sender[1 - _SENDER_CHARS :]
    date = f"{datetime.fromisoformat(email['date']).astimezone():%Y-%m-%d %H:%M}"
    return [email["id"], date, "".join(_MARKS.get(f, "") for f in email["flags"]), sender, email["subject"]]


def _show_mail(mail: Json) -> None:
    flags = ", ".join(mail.get("flags", ()))
    _show_fields({**mail, "flags": flags}, [*_ABOUT_A_MAIL, "attachments", "warnings"])
    if raw := mail.get("raw_headers"):
        print(f"\n{inert(raw).rstrip()}")
    _show_fields(mail, ["headers"])
    print(f"\n{inert(mail['body']).rstrip()}")
    if mail.get("truncated"):
        note(f"Cut short. For all of it: maho mail read {mail['id']}")


def _show_draft(result: Json) -> None:
    draft = {"id": result["draft_id"], **result.get("preview", {})}
    if "body" in draft:
        _show_mail(draft)
    else:  # Only those who may read mail get a preview.
        _show_fields(draft, ["id"])
    note(f"Saved, not sent. To send it: maho mail send {result['draft_id']}")


def _show_source(source: bytes) -> None:
    if sys.stdout.isatty():
        print(inert(source.decode(errors="replace")))
    else:
        sys.stdout.buffer.write(source)


def _show_picture(image: Json) -> None:
    if sys.stdout.isatty():
        note(f"This is a picture ({image['type']}). To keep it, add > FILE.")
    else:
        sys.stdout.buffer.write(b64decode(image["base64"]))


def _show_code(result: Json) -> None:
    if result["found"]:
        print(one_line(result.get("code") or result["link"]))
        note(f"From {result['from']}, {result['date']}")
    else:
        note(result["reason"])


def _show_fields(record: Json, keys: Sequence[str]) -> None:
    for key in keys:
        value = record.get(key)
        for item in value if isinstance(value, list) else [value]:
            if text := _cell(item):
                print(one_line(f"{key.replace('_', '-').capitalize()}: {text}"))


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return "  ".join(map(_cell, value.values()))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
