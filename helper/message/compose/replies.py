"""What a reply or a forward takes from the original."""

from collections.abc import Collection, Sequence
from email.utils import format_datetime
from typing import Final

from helper.message.compose import head
from helper.message.compose.addresses import distinct, identity
from helper.message.compose.content import MAIL_TYPE
from helper.message.files import File
from helper.message.model import Address, ParsedMail
from helper.message.spelling import envelope_text, spelled

_FILENAME_CHARS: Final = 100


def reply_recipients(
    original: ParsedMail, own: Collection[str], *, to_all: bool
) -> tuple[list[Address], list[Address]]:
    """To and Cc. A reply to the person's own mail goes to those they wrote to."""
    author = original.reply_to or ([original.sender] if original.sender else [])
    is_own = original.sender is not None and not distinct([original.sender], own)
    # A contact form writes from the person to the person, and names its visitor in Reply-To.
    first, second = (original.to, author) if is_own else (author, original.to)
    to = distinct(first, own) or distinct(second, own)
    cc = distinct(original.to + original.cc, [*own, *(who.address for who in to)]) if to_all else []
    # With nobody else in it, it is a note to self.
    return (to, cc) if to else (cc or author, [])


def address_written_to(original: ParsedMail, raw: bytes, own: Collection[str]) -> str | None:
    mine = {identity(address): address for address in own}
    named = [who.address for who in (original.sender, *original.to, *original.cc, *original.bcc) if who]
    delivered = [head.first_field(raw, name).strip("<> ") for name in ("x-original-to", "delivered-to")]
    return next((mine[key] for address in named + delivered if (key := identity(address)) in mine), None)


def reply_subject(original: ParsedMail) -> str:
    return _prefixed(original.subject, "Re:", ("re:",))


def forward_subject(original: ParsedMail) -> str:
    return _prefixed(original.subject, "Fwd:", ("fwd:", "fw:"))


def references(original: ParsedMail) -> tuple[str, ...]:
    return (*(one for one in original.references if one != original.message_id), original.message_id)


def threading(message_ids: Sequence[str], *, is_reply: bool) -> dict[str, str]:
    """A reply is to the last of them."""
    return {
        "In-Reply-To": head.identifiers(message_ids[-1:] if is_reply else []),
        "References": head.identifiers(message_ids),
    }


def quotation(original: ParsedMail) -> str:
    who = spelled([original.sender]) if original.sender else "Someone"
    when = f"On {format_datetime(original.date)}, " if original.date else ""
    lines = (f"> {line}".rstrip() for line in original.body.split("\n"))
    return "\n".join([f"{when}{who} wrote:", *lines])


def forwarded_text(original: ParsedMail) -> str:
    return f"---------- Forwarded message ----------\n{envelope_text(original)}\n\n{original.body}"


def forwarded_file(original: ParsedMail, raw: bytes) -> File:
    """Less its Bcc, which the person's own copy of a mail keeps."""
    name = original.subject[:_FILENAME_CHARS].replace("/", "-") or "mail"
    content = head.with_fields(head.crlf(raw), {"Bcc": ""}) if original.bcc else raw
    return File(f"{name}.eml", MAIL_TYPE, content)


def _prefixed(subject: str, prefix: str, present: tuple[str, ...]) -> str:
    prefixed = subject if subject.lower().startswith(present) else f"{prefix} {subject}"
    return prefixed[: head.LINE_BYTES].rstrip()
