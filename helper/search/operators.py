"""What each `operator:value` means, and what to say when the value is bad."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from typing import Final, Literal
from urllib.parse import unquote

from dateutil.relativedelta import relativedelta

from helper.api.errors import MailError, quoted
from helper.search.tree import (
    Before,
    ExactField,
    Exactly,
    InFolder,
    Label,
    Larger,
    Mailbox,
    Node,
    Not,
    Or,
    Since,
    Smaller,
    Text,
    TextField,
    Trait,
)
from helper.search.words import fold, tokens

OPERATORS: Final = (
    *("from", "to", "cc", "subject", "body", "filename", "domain", "list", "in", "label", "is", "has"),
    *("before", "after", "newer_than", "older_than", "larger", "smaller"),
)
ADDRESS: Final = r'[^\s@<>(),;:"*]+@[\w-]+(?:\.[\w-]+)+'
NO_VALUE: Final = "none"

# Other mail programs' operators. Taken as text, they would quietly find nothing.
_INSTEAD = {
    "bcc": "to: or cc:",
    "category": "is:bulk or label:",
    "deliveredto": "to:",
    "rfc822msgid": "subject: or from:",
    "size": "larger: or smaller:",
    "older": "before: or older_than:",
    "newer": "after: or newer_than:",
    "since": "after:",
    "until": "before:",
    "date": "after: and before:",
    "received": "after: and before:",
    "sender": "from:",
    "folder": "in:",
    "tag": "label:",
    "attachment": "filename:",
    "hasattachment": "has:attachment",
}
_STATES: dict[str, Node] = {
    "unread": Trait("unread"),
    "read": Not(Trait("unread")),
    "starred": Trait("starred"),
    "unanswered": Trait("unanswered"),
    "bulk": Trait("bulk"),
}
_NAMED_ADDRESS = re.compile(rf"[^<>]*<({ADDRESS})>|({ADDRESS})")
_DAY = re.compile(r"([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})")
_UNIX_TIME = re.compile(r"[0-9]{9,10}")
_AGE = re.compile(r"0*([1-9][0-9]{0,5})([hdwmy])")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}
_MONTHS = {"m": 1, "y": 12}
_SIZE = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)([kmg]?)b?")
_BYTES = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30}
_UNSAFE_IN_PHRASE = re.compile(r'[\x00-\x20"\x7f]+')


def term(operator: str | None, value: str, now: datetime) -> Node:
    """The node for one term. `operator` is one of OPERATORS, or None for bare words."""
    match operator:
        case None | "subject" | "body" | "filename":
            return _text(operator, value)
        case "from" | "to" | "cc":
            return _people(operator, value)
        case "domain":
            return _exactly(operator, value.removeprefix("@"))
        case "list":
            # Gmail takes a list's address, from which most lists make their id.
            return _exactly(operator, value.strip("<>").replace("@", "."))
        case "in":
            return InFolder(None if value.lower() == "anywhere" else value)
        case "label":
            return Label(value)
        case "is" if value.lower() in _STATES:
            return _STATES[value.lower()]
        case "is":
            raise _bad_value(operator, value, "one of " + ", ".join(_STATES))
        case "has" if value.lower() in ("attachment", "attachments"):
            return Trait("attachment")
        case "has":
            raise _bad_value(operator, value, "only attachment")
        case "after" | "before":
            return (Since if operator == "after" else Before)(_start_of_day(operator, value))
        case "newer_than" | "older_than":
            return (Since if operator == "newer_than" else Before)(_ago(operator, value, now))
        case _:
            return (Larger if operator == "larger" else Smaller)(_size(operator, value))


def refuse_mistaken_operator(name: str) -> None:
    """Raises if `name:` is another program's operator or a slip for one of ours. Anything else is text."""
    advice = _INSTEAD.get(name)
    # Too many words resemble the short operators.
    if not advice and (close := get_close_matches(name, [o for o in OPERATORS if len(o) > 3], 1, 0.75)):
        advice = close[0] + ":"
    if advice:
        raise MailError(
            f"There is no search operator {quoted(name + ':')}. Try {advice} instead, "
            "or put the term in double quotes to search for it as text."
        )


def nothing_to_find(typed: str) -> MailError:
    return MailError(
        f"{quoted(typed)} has no letters or digits to search for. Remove it; an empty query matches all mail."
    )


def _bad_value(operator: str, value: str, accepted: str) -> MailError:
    return MailError(f"Can't search for {quoted(f'{operator}:{value}')}: {operator}: takes {accepted}.")


def _text(field: TextField | None, value: str) -> Text:
    words = _UNSAFE_IN_PHRASE.sub(" ", fold(value.rstrip("*"))).strip()
    if not tokens(words):
        raise nothing_to_find(f"{field}:{value}" if field else value)
    return Text(field, words, prefix=value.endswith("*"), typed=value.rstrip("*"))


def _exactly(field: ExactField, value: str) -> Exactly:
    if "*" in value or not value:
        raise _bad_value(
            "from" if field == "sender" else field, value, f"a whole value or {NO_VALUE}, with no *"
        )
    value = value.lower()
    return Exactly(field, "" if value == NO_VALUE else unquote(value))


def _people(field: Literal["from", "to", "cc"], value: str) -> Node:
    if value.lower() == "me":
        return Mailbox(field, None)
    # The whole value goes first, because a name may hold a comma.
    for parts in ([value], value.strip(",").split(",")):
        found = [match for part in parts if (match := _NAMED_ADDRESS.fullmatch(part.strip()))]
        if len(found) == len(parts):
            mailboxes = tuple(Mailbox(field, (match[1] or match[2]).lower()) for match in found)
            return mailboxes[0] if len(mailboxes) == 1 else Or(mailboxes)
    if field == "from" and value.startswith("="):
        return _exactly("sender", value[1:])
    return _text(field, value)


def _start_of_day(operator: str, value: str) -> int:
    if _UNIX_TIME.fullmatch(value):
        return int(value)
    with suppress(ValueError, OverflowError):
        if day := _DAY.fullmatch(value):
            # Naive, so that the system gives the offset in force on that day rather than today's.
            return int(datetime(int(day[1]), int(day[2]), int(day[3])).timestamp())  # noqa: DTZ001
    raise _bad_value(operator, value, "a date as YYYY-MM-DD (for an age, use newer_than:7d or older_than:7d)")


def _ago(operator: str, value: str, now: datetime) -> int:
    with suppress(ValueError, OverflowError):
        if age := _AGE.fullmatch(value.lower()):
            count, unit = int(age[1]), age[2]
            if unit in _HOURS:
                return int((now.astimezone(UTC) - timedelta(hours=count * _HOURS[unit])).timestamp())
            return int((now - relativedelta(months=count * _MONTHS[unit])).timestamp())
    raise _bad_value(operator, value, "an age in hours, days, weeks, months or years: 12h, 7d, 2w, 6m, 1y")


def _size(operator: str, value: str) -> int:
    if (size := _SIZE.fullmatch(value.lower())) and (count := float(size[1]) * _BYTES[size[2]]) < 2**40:
        return int(count)
    raise _bad_value(operator, value, "a size below 1024G, in bytes or as 500K, 10M or 1G")
