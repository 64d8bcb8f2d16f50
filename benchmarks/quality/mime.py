"""Subject, sender and attachments, against stalwart's expected parses."""

import json
from collections import Counter
from collections.abc import Iterator

from benchmarks.corpus import DATA
from bridge.protocol import Json
from helper.message.model import ParsedMail
from helper.message.parse import parse


def report() -> Iterator[str]:
    files = sorted((DATA / "mime" / "stalwart").glob("*/*.eml"))
    agreed, differences = Counter[str](), []
    for file in files:
        ours = _ours(parse(file.read_bytes()))
        theirs = _theirs(json.loads(file.with_suffix(".json").read_bytes()))
        for field, value in ours.items():
            agreed[field] += value == theirs[field]
            if value != theirs[field]:
                name = f"{file.parent.name}/{file.stem}"
                differences.append(f"- {name}, {field}: {value}, where stalwart has {theirs[field]}")
    yield from (f"The {field}: {count} of {len(files)} agree." for field, count in agreed.items())
    yield from differences


def _ours(mail: ParsedMail) -> Json:
    return {
        "subject": mail.subject,
        "sender": (mail.sender.name, mail.sender.address) if mail.sender else None,
        "attachments": [(item.filename, item.type) for item in mail.attachments],
    }


def _theirs(message: Json) -> Json:
    top = message["parts"][0]
    senders = _header(top, "from").get("Address", {}).get("List")
    return {
        "subject": _subject(top),
        "sender": (senders[0]["name"] or "", senders[0]["address"] or "") if senders else None,
        "attachments": [_attachment(message["parts"][index]) for index in message["attachments"]],
    }


def _attachment(part: Json) -> tuple[str, str]:
    kind = _header(part, "content_type").get("ContentType", {})
    disposition = _header(part, "content_disposition").get("ContentType", {})
    parameters = {
        item["name"]: item["value"]
        for header in (kind, disposition)
        for item in header.get("attributes") or []
    }
    name = parameters.get("filename") or parameters.get("name") or ""
    if inner := part["body"].get("Message"):
        # Maho names an attached mail after its subject.
        return name or f"{_subject(inner['parts'][0]) or 'mail'}.eml", "message/rfc822"
    return name, f"{kind.get('c_type', 'text')}/{kind.get('c_subtype', 'plain')}"


def _subject(part: Json) -> str:
    return " ".join(_header(part, "subject").get("Text", "").split())


def _header(part: Json, name: str) -> Json:
    value = next((header["value"] for header in part["headers"] if header["name"] == name), None)
    return value if isinstance(value, dict) else {}
