"""A query as the criteria of an IMAP SEARCH."""

from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import format_datetime, quote
from functools import reduce
from typing import Final

from helper.search import tree
from helper.search.tree import And, Node, Not, Or

_DAY_S: Final = 24 * 3600
_LARGEST_NUMBER: Final = 2**32 - 1


def of_words(node: Node) -> str | None:
    """None unless all of it is words that a server can look for."""
    match node:
        case tree.Text(field) if field != "filename":
            return f"{(field or 'text').upper()} {_string(node.typed)}"
        case Not(operand) if inner := of_words(operand):
            return f"NOT {inner}"
        case And(operands) | Or(operands):
            parts = [part for operand in operands if (part := of_words(operand))]
            if parts and len(parts) == len(operands):
                return f"({' '.join(parts)})" if isinstance(node, And) else _either(parts)
    return None


def of_filter(node: Node) -> str:
    """What every match meets, and maybe other mail too. It spares downloads; the copy has the last word."""
    match node:
        case tree.Mailbox("from", str(address)):
            return f"FROM {_string(address)}"
        case tree.Trait("unread"):
            return "UNSEEN"
        case tree.Trait("starred"):
            return "FLAGGED"
        # Servers compare days, in any time zone.
        case tree.Since(seconds):
            return f"SINCE {_day(seconds - _DAY_S)}"
        case tree.Before(seconds):
            day = _day(seconds + 2 * _DAY_S)
            return f"OR BEFORE {day} SENTBEFORE {day}"
        case tree.Larger(size):
            return f"LARGER {min(size, _LARGEST_NUMBER)}"
    return ""


def _either(parts: Sequence[str]) -> str:
    return reduce(lambda first, second: f"OR {first} {second}", parts)


def _string(text: str) -> str:
    """No control character is left to end the command."""
    words = "".join(
        " " if character < " " or character == "\x7f" else character for character in text
    ).split()
    return f'"{quote(" ".join(words))}"'


def _day(seconds: int) -> str:
    moment = datetime.fromtimestamp(min(max(seconds, 0), _LARGEST_NUMBER), UTC)
    return "-".join(format_datetime(moment).split()[1:4])  # strftime's months follow the locale.
