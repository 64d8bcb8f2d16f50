"""The rules for what is plainly hidden. docs/reading.md lists them."""

import re
from typing import NamedTuple

from helper.message.html.styles import Style

Attributes = dict[str, str | None]

_LENGTH = re.compile(r"([-+]?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "rem": 16, "in": 96, "cm": 38, "mm": 3.8}
_DEFAULT_FONT_PX = 16.0
_SMALLEST_FONT_PX = 2
_OFF_SCREEN_PX = -999
_FAINTEST_OPACITY = 0.05
_NAMED_COLOURS = {"white": "#ffffff", "black": "#000000"}
_RGB = re.compile(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})(?:,1)?\)")
_TRANSPARENT = re.compile(r"transparent|rgba\(\d+,\d+,\d+,0(?:\.0+)?\)")
_PLAIN_COLOUR = re.compile(r"#[0-9a-f]{6}|[a-z]+")
WHITE = _NAMED_COLOURS["white"]


class Look(NamedTuple):
    """What an element passes down, and its descendants can undo. A colour is "" when unknown."""

    background: str
    colour: str = ""
    font_px: float = _DEFAULT_FONT_PX
    is_invisible: bool = False

    def hides_text(self) -> bool:
        blends_in = self.background != "" and self.colour in (self.background, "transparent")
        return self.is_invisible or self.font_px < _SMALLEST_FONT_PX or blends_in

    def doubting(self, properties: set[str]) -> "Look":
        """This look without the inherited values that a rule might replace."""
        return Look(
            self.background,
            "" if "color" in properties else self.colour,
            self.font_px if properties.isdisjoint(("font", "font-size")) else _DEFAULT_FONT_PX,
            self.is_invisible and "visibility" not in properties,
        )

    def inside(self, tag: str, attributes: Attributes, style: Style) -> "Look":
        """The look within a child element."""
        background, colour, font_px, is_invisible = self
        if tag == "a" and "href" in attributes:
            colour = ""
        if tag == "font":
            colour = _colour(attributes.get("color") or colour)
        # Many mail programs render in quirks mode, where a table starts from the default size and colour.
        if tag == "table":
            font_px, colour = _DEFAULT_FONT_PX, ""
        if "font" in style or (tag == "font" and "size" in attributes):
            font_px = _DEFAULT_FONT_PX
        if size := style.get("font-size") or style.get("font", "").partition(" ")[0].partition("/")[0]:
            stated_px = _pixels(size, self.font_px)
            font_px = _DEFAULT_FONT_PX if stated_px is None or stated_px < 0 else stated_px
        if style.get("color", "inherit") != "inherit":
            colour = _colour(style["color"])
        if "visibility" in style:
            is_invisible = style["visibility"] in ("hidden", "collapse")
        paint = style.get("background-color") or style.get("background") or attributes.get("bgcolor")
        if paint and paint != "none" and (paint := _colour(paint)) != "transparent":
            background = paint
        if "background" in attributes or "background-image" in style or "(" in style.get("background", ""):
            background = ""
        return Look(background, colour, font_px, is_invisible)


def hides_all_content(attributes: Attributes, style: Style) -> bool:
    """Whether an element is hidden in a way that its descendants can't undo."""
    if not style:
        return "hidden" in attributes
    is_positioned = style.get("position") in ("absolute", "fixed", "relative")
    return (
        style.get("display", "none" if "hidden" in attributes else "") == "none"
        or _at_most(_FAINTEST_OPACITY, style.get("opacity"))
        or (
            style.get("overflow") == "hidden"
            and _at_most(1, *map(style.get, ("height", "max-height", "width", "max-width")))
        )
        or (is_positioned and _at_most(_OFF_SCREEN_PX, style.get("left"), style.get("top")))
        or _at_most(_OFF_SCREEN_PX, style.get("text-indent"))
    )


def is_tracking_pixel(attributes: Attributes, style: Style) -> bool:
    return _at_most(2, *(style.get(side) or attributes.get(side) for side in ("width", "height")))


def _at_most(limit: float, *lengths: str | None) -> bool:
    """Whether any of the lengths is known to be within the limit."""
    return any(
        (pixels := _pixels(length.removesuffix("%"), _DEFAULT_FONT_PX)) is not None and pixels <= limit
        for length in lengths
        # A share of an unknown size says nothing, unless it is none of it.
        if length and (length == "0%" or "%" not in length)
    )


def _pixels(length: str, font_px: float) -> float | None:
    match = _LENGTH.fullmatch(length)
    if match is None:
        return None
    unit = {"em": font_px, "%": font_px / 100}.get(match[2], _PIXELS_PER_UNIT.get(match[2]))
    number = float(match[1])
    if unit is None:
        return None if number else 0
    return number * unit


def _colour(value: str) -> str:
    value = value.lower().replace(" ", "")
    if _TRANSPARENT.fullmatch(value):
        return "transparent"
    if rgb := _RGB.fullmatch(value):
        return "#" + "".join(f"{int(channel):02x}" for channel in rgb.groups())
    if len(value) == 4 and value[0] == "#":
        value = "#" + "".join(digit * 2 for digit in value[1:])
    return _NAMED_COLOURS.get(value, value) if _PLAIN_COLOUR.fullmatch(value) else ""
