"""Who a mail is from and to, when it was written, and what it answers."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from fast_mail_parser import PyAddress

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line
from helper.message.claims import reports_dmarc_failure
from helper.message.encoded_words import decode_words, is_garbled, seal_words
from helper.message.mime import Part
from helper.message.model import Address, ParsedMail

_BRACKETED = re.compile(r"<([^<>]+)>")
_LIST_ITEM = re.compile(r'(?:"[^"]*+"|\([^()]*+\)|[^,;])++')
_QUOTED_OR_COMMENT = re.compile(r'"[^"]*+"|\([^()]*+\)')
_COMMENT = re.compile(r"\(([^()]*+)\)")
_LIST_FIELD = re.compile(
    rb"\nlist-(?:id|unsubscribe|subscribe|post|help|owner|archive)[ \t]*:", re.IGNORECASE
)
_PLAUSIBLE_YEARS = range(1971, 2100)


def read_envelope(top: Part, warnings: list[str]) -> ParsedMail:
    """A mail with everything that its headers say, and no content yet."""
    fields, header = top.fields, top.header
    senders = _addresses([fields.from_] if fields.from_ else [], top, "from", warnings)
    message_ids = _identifiers(header("message-id"))
    list_ids = _identifiers(header("list-id"))
    return ParsedMail(
        subject=single_line(top.subject, warnings),
        sender=senders[0] if senders else _name_only(header("from"), warnings),
        to=_addresses(fields.to, top, "to", warnings),
        cc=_addresses(fields.cc, top, "cc", warnings),
        bcc=_addresses(fields.bcc, top, "bcc", warnings),
        reply_to=_addresses(fields.reply_to, top, "reply-to", warnings),
        date=_date(header("date"), warnings),
        message_id=message_ids[0] if message_ids else "",
        references=_references(top, warnings),
        list_id=list_ids[-1] if list_ids else "",
        bulk=_is_bulk(top),
        # Servers add their headers on top, so any below the first may be the sender's own.
        dmarc_failed=reports_dmarc_failure(header("authentication-results")),
    )


def _addresses(parsed: list[PyAddress], top: Part, field: str, warnings: list[str]) -> list[Address]:
    header = top.header(field)
    if not header:
        return []
    # The library gives up on a whole list for one bad item, and mishandles comments.
    has_comment = (header.endswith(")") and "<" not in header) or "(" in (parsed[0].address if parsed else "")
    if not parsed or has_comment:
        # Some senders encode the whole field. Only then may an address come from an encoded word.
        return _written_addresses(top, field, warnings) or _loose_addresses(single_line(header, warnings))
    addresses = [
        Address(single_line(item.display_name or "", warnings), single_line(item.address, warnings))
        for item in parsed
    ]
    if not is_garbled(header):
        return addresses
    repaired = {item.address: item for item in _written_addresses(top, field, warnings)}
    return [repaired.get(item.address, item) if is_garbled(item.name) else item for item in addresses]


def _written_addresses(top: Part, field: str, warnings: list[str]) -> list[Address]:
    """Names are decoded after the field is taken apart, so that none can pose as an address."""
    written = single_line(top.written_header(field), warnings)
    if "=?" not in written:
        return _loose_addresses(written)
    return [
        Address(single_line(decode_words(item.name), warnings), item.address)
        for item in _loose_addresses(seal_words(written))
    ]


def _loose_addresses(header: str) -> list[Address]:
    addresses = []
    for item in _LIST_ITEM.findall(header):
        unquoted = _QUOTED_OR_COMMENT.sub(" ", item)
        if bracketed := _BRACKETED.findall(unquoted):
            name = item.rpartition("<")[0]
            addresses.append(Address(name.strip(' "'), bracketed[-1].replace(" ", "")))
        else:
            name = " ".join(_COMMENT.findall(item)).strip()
            addresses += [Address(name, word.strip("<>")) for word in unquoted.split() if "@" in word]
    return addresses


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
    return _BRACKETED.findall(header.replace(" ", ""))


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
