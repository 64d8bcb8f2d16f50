"""Recipients as a person types them, on one line."""

import re
from collections.abc import Iterable
from email.utils import quote
from typing import Final

from helper.api.errors import BadRequest, quoted
from helper.message.compose.addresses import distinct, read_address
from helper.message.model import Address

_ONE: Final = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^,;])++')
_PLAIN_NAME: Final = re.compile(r"[\w .'-]*+")


def read_typed(line: str, field: str) -> list[Address]:
    people = []
    for text in filter(None, map(str.strip, _ONE.findall(line))):
        try:
            people.append(read_address(text, field))
        except BadRequest:
            raise BadRequest(
                f"{quoted(text)} in {field} is no email address. Write name@example.com, with commas between"
                " addresses."
            ) from None
    return distinct(people)


def as_typed(people: Iterable[Address]) -> str:
    return ", ".join(map(_one, people))


def _one(who: Address) -> str:
    name = who.name if _PLAIN_NAME.fullmatch(who.name) else f'"{quote(who.name)}"'
    return f"{name} <{who.address}>" if name else who.address
