"""Reads CSS declarations, lengths and colours, as far as visibility depends on them.

tinycss2 reads only the colours: it would take dozens of times as long over a declaration.
"""

import re
from contextlib import suppress
from functools import lru_cache

from tinycss2.color4 import Color, parse_color

Colour = tuple[float, float, float]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-9a-f]{1,4})[ \t]?|(.))")
_DECLARATION = re.compile(r"(?:\([^()]*+\)|[^;])++")
_NUMBER = r"[+-]?(?:\d++\.?\d*+|\.\d++)"
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]*)")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "rem": 16, "in": 96, "cm": 38, "mm": 3.8, "vw": 10, "vh": 8}
_LONGEST_COLOUR = 100


def without_comments(css: str) -> str:
    return _COMMENT.sub(" ", css) if "/*" in css else css


def declarations(style: str) -> dict[str, str]:
    """The winning value of each property, in lower case, with the strongest last."""
    style = without_comments(style).lower()
    if "\\" in style:
        style = _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), style)
    winners: dict[str, str] = {}
    declared = _DECLARATION.findall(style) if "(" in style else style.split(";")
    if "!" in style:
        declared.sort(key=lambda declaration: "!" in declaration)
    for declaration in declared:
        name, _, value = declaration.partition("!")[0].partition(":")
        if value := value.strip():
            name = name.strip()
            winners.pop(name, None)
            winners[name] = value
    return winners


def pixels(value: str, em: float = 16) -> float | None:
    """A length in pixels, with `em` as 1em and as 100%. None if it isn't a plain length."""
    if value.isdecimal():
        return float(value)
    length = _LENGTH.fullmatch(value)
    if length is None:
        return None
    number, unit = length.groups()
    return float(number) * (
        em if unit == "em" else em / 100 if unit == "%" else _PIXELS_PER_UNIT.get(unit, 8)
    )


def number_in(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 10 else default


def colour(value: str) -> tuple[Colour, float] | None:
    """A colour and its opacity from 0 to 1. None if it isn't understood."""
    return _colour(value) if len(value) <= _LONGEST_COLOUR else None


@lru_cache(maxsize=256)
def _colour(value: str) -> tuple[Colour, float] | None:
    # The library raises for `color()`, and can't convert from the wider colour spaces.
    with suppress(ValueError, NotImplementedError):
        if isinstance(parsed := parse_color(value), Color):
            red, green, blue, opacity = (min(max(part, 0), 1) for part in parsed.to("srgb"))
            return (red * 255, green * 255, blue * 255), opacity
    return None
