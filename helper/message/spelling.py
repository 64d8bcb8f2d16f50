"""A mail's people and envelope, as text."""

from collections.abc import Sequence
from email.utils import format_datetime

from helper.api.limits import LIMITS
from helper.message.model import Address, ParsedMail


def spell_address(who: Address) -> str:
    # Without its brackets, a name can't pass for the address.
    name = shortened(who.name).replace("<", "‹").replace(">", "›")
    address = shortened(who.address, 320)
    return f"{name} <{address}>" if name and address else address or name


def envelope_text(mail: ParsedMail) -> str:
    fields = {
        "From": spelled([mail.sender] if mail.sender else []),
        "Date": format_datetime(mail.date) if mail.date else "",
        "Subject": mail.subject,
        "To": spelled(mail.to),
        "Cc": spelled(mail.cc),
    }
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)


def spelled(people: Sequence[Address]) -> str:
    return ", ".join(f"{who.name} <{who.address}>" if who.name else who.address for who in people)


def shortened(text: str, most: int = LIMITS.row_field_chars) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
