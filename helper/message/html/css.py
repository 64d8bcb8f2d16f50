"""Reads CSS declarations, lengths and colours, as far as visibility depends on them."""

import colorsys
import re

Colour = tuple[float, float, float]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0-9a-f]{1,4})[ \t]?|(.))")
_DECLARATION = re.compile(r"(?:\([^()]*+\)|[^;])++")
_NUMBER = r"[+-]?(?:\d++\.?\d*+|\.\d++)"
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]*)")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "rem": 16, "in": 96, "cm": 38, "mm": 3.8, "vw": 10, "vh": 8}
_HEX_COLOUR = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_COLOUR_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]{5,60})\)")
_NAMED_COLOURS = {
    "white": "#fff", "snow": "#fffafa", "ghostwhite": "#f8f8ff", "black": "#000", "gray": "#808080",
    "grey": "#808080", "silver": "#c0c0c0", "red": "#f00", "green": "#008000", "blue": "#00f",
    "yellow": "#ff0", "navy": "#000080", "transparent": "#0000",
}  # fmt: skip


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
    length = _LENGTH.fullmatch(value)
    if length is None:
        return None
    number, unit = length.groups()
    return float(number) * (
        em if unit == "em" else em / 100 if unit == "%" else _PIXELS_PER_UNIT.get(unit, 8)
    )


def colour(value: str) -> tuple[Colour, float] | None:
    """A colour and its opacity from 0 to 1. None if it isn't understood."""
    if hexadecimal := _HEX_COLOUR.fullmatch(_NAMED_COLOURS.get(value, value)):
        digits = hexadecimal[1] if len(hexadecimal[1]) > 4 else "".join(digit * 2 for digit in hexadecimal[1])
        red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
        return (red, green, blue), alpha / 255
    function = _COLOUR_FUNCTION.fullmatch(value)
    numbers = _LENGTH.findall(function[2]) if function else []
    if not function or len(numbers) not in (3, 4):
        return None
    scales = (255, 255, 255, 1) if function[1] == "rgb" else (360, 100, 100, 1)
    first, second, third, opacity = (
        min(max(float(number) / (100 if unit == "%" else scale), 0), 1)
        for (number, unit), scale in zip([*numbers, ("1", "")], scales, strict=False)
    )
    if function[1] == "hsl":
        first, second, third = colorsys.hls_to_rgb(first, third, second)
    return (first * 255, second * 255, third * 255), opacity
