"""Who a mail is from and to, when it was written, and what it answers."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.address_lists import BRACKETED, read_addresses
from helper.message.characters import single_line
from helper.message.claims import reports_dmarc_failure
from helper.message.mime import Part
from helper.message.model import Address, ParsedMail

_LIST_FIELD = re.compile(
    rb"\nlist-(?:id|unsubscribe|subscribe|post|help|owner|archive)[ \t]*:", re.IGNORECASE
)
_PLAUSIBLE_YEARS = range(1971, 2100)


def read_envelope(top: Part, warnings: list[str]) -> ParsedMail:
    """A mail with everything that its headers say, and no content yet."""
    fields, header = top.fields, top.header
    senders = read_addresses([fields.from_] if fields.from_ else [], top, "from", warnings)
    message_ids = _identifiers(header("message-id"))
    list_ids = _identifiers(header("list-id"))
    return ParsedMail(
        subject=single_line(top.subject, warnings),
        sender=senders[0] if senders else _name_only(header("from"), warnings),
        to=read_addresses(fields.to, top, "to", warnings),
        cc=read_addresses(fields.cc, top, "cc", warnings),
        bcc=read_addresses(fields.bcc, top, "bcc", warnings),
        reply_to=read_addresses(fields.reply_to, top, "reply-to", warnings),
        date=_date(header("date"), warnings),
        message_id=message_ids[0] if message_ids else "",
        references=_references(top, warnings),
        list_id=list_ids[-1] if list_ids else "",
        bulk=_is_bulk(top),
        # Servers add their headers on top, so any below the first may be the sender's own.
        dmarc_failed=reports_dmarc_failure(header("authentication-results")),
    )


def _name_only(header: str, warnings: list[str]) -> Address | None:
    name = single_line(header, warnings).strip('<>" ')
    return Address(name, "") if name else None


def _date(header: str, warnings: list[str]) -> datetime | None:
    if not header:
        return None
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError, IndexError):
        date = None
    if date is None or date.year not in _PLAUSIBLE_YEARS:
        warnings.append(notices.UNREADABLE_DATE)
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _identifiers(header: str) -> list[str]:
    """The ids in angle brackets, or the header's one word where the sender left the brackets out."""
    if not header:
        return []
    header = single_line(header, [])
    if "<" not in header:
        return [header] if header and " " not in header else []
    return BRACKETED.findall(header.replace(" ", ""))


def _references(top: Part, warnings: list[str]) -> list[str]:
    # A reply may have several parents, and old mailers put the id after other text in brackets.
    parents = _identifiers(top.header("in-reply-to"))
    references = list(dict.fromkeys(_identifiers(top.header("references")) + parents))
    if len(references) > LIMITS.references:
        warnings.append(notices.TOO_MANY_REFERENCES)
        del references[1 : 1 - LIMITS.references]
    return references


def _is_bulk(top: Part) -> bool:
    return (
        top.header("precedence").strip().lower() in ("bulk", "list", "junk", "auto_reply")
        or _LIST_FIELD.search(b"\n" + top.head) is not None
        or top.header("auto-submitted").lower().startswith("auto")
    )
