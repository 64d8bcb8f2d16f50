"""Names and subjects at a length that a result can bear."""

from helper.api.limits import LIMITS
from helper.message.model import Address


def spell_address(who: Address) -> str:
    # Without its brackets, a name can't pass for the address.
    name = shortened(who.name).replace("<", "‹").replace(">", "›")
    address = shortened(who.address, 320)
    return f"{name} <{address}>" if name and address else address or name


def shortened(text: str, most: int = LIMITS.row_field_chars) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
