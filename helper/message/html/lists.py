"""The bullets and numbers of lists."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Final

from helper.message.html.css import number_in

_ROMAN_ONES: Final = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class Numbering:
    """Of one list. Mail refers to items by their marks, so they are as the person sees them."""

    def __init__(self, tag: str, attributes: Mapping[str, str | None]) -> None:
        self._kind = (attributes.get("type") or "1") if tag == "ol" else None
        self._next = number_in(attributes.get("start"), 1)

    def mark(self, item: Mapping[str, str | None]) -> str:
        if self._kind is None:
            return "-"
        number = number_in(item.get("value"), self._next)
        self._next = number + 1
        if self._kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
            mark = ascii_lowercase[number - 1]
        elif self._kind in ("i", "I") and 0 < number < 40:
            mark = "x" * (number // 10) + _ROMAN_ONES[number % 10]
        else:
            mark = str(number)
        return f"{mark.upper() if self._kind.isupper() else mark}."
