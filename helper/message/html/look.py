"""How text looks, and whether that hides it, as docs/reading.md lists. An unknown style hides nothing."""

import re
from collections.abc import Mapping
from typing import Final

from msgspec import Struct
from msgspec.structs import astuple

from helper.message.html import css
from helper.message.html.css import BLACK, WHITE, Colour
from helper.message.html.removal import (
    FAINTEST_OPACITY,
    any_at_most,
    is_removed,
)

SMALLEST_FONT_PIXELS: Final = 2.5
# The largest difference in red, green or blue, out of 255, at which text merges with its background.
SAME_COLOUR_DISTANCE: Final = 8
# Text pulled up this far may lie on the element before it.
OVERLAP_PIXELS: Final = -8

DEFAULT_FONT_PIXELS: Final = 16.0
_BACKGROUND_WORD = re.compile(r"[^\s(]++(?:\([^()]*+\))?")
_NO_PAINT = frozenset(("none", "inherit", "initial", "unset", "repeat", "no-repeat", "center", "top", "left"))
_FONT_SIZE = re.compile(r"(?:^|\s)(0|[\d.]++[a-z%]++)(?=[\s/]|$)")
# Nothing in it can end the declaration, or swallow those that follow.
_COLOUR_ATTRIBUTE = re.compile(
    r"\s*+(?:([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|([\w# ]*+(?:\([\w ,.%]*+\))?))\s*+(?:;|$)", re.IGNORECASE
)
_TAG_STYLES = {
    "pre": "white-space:pre;",
    "mark": "color:black;background:yellow;",
    "button": "color:buttontext;font-size:medium;",
    "input": "color:fieldtext;font-size:medium;",
    **dict.fromkeys(("del", "s", "strike"), "text-decoration-line:line-through;"),
}
# An element with neither, and no prefix, has no style of its own.
STYLED_TAGS: Final = frozenset((*_TAG_STYLES, "a", "font", "body", "dialog"))
STYLING_ATTRIBUTES: Final = frozenset(("style", "bgcolor", "background", "hidden"))


class Look(Struct, frozen=True, cache_hash=True):
    """What an element passes down to its content. None is a colour that we can't tell."""

    colour: Colour | None = BLACK
    background: Colour | None = WHITE
    font_pixels: float = DEFAULT_FONT_PIXELS
    is_transparent: bool = False
    is_invisible: bool = False
    keeps_lines: bool = False
    is_struck: bool = False

    def hides_text(self) -> bool:
        if self.is_invisible or self.font_pixels < SMALLEST_FONT_PIXELS:
            return True
        if self.background is None:
            return False
        if self.is_transparent or self.colour is None:
            return self.is_transparent
        return (
            max(abs(a - b) for a, b in zip(self.colour, self.background, strict=True)) <= SAME_COLOUR_DISTANCE
        )


def styled(parent: Look, tag: str, declared: dict[str, str]) -> Look | None:
    """An element's look, or None if it is hidden along with everything in it."""
    if is_removed(tag, declared):
        return None
    colour, background, font_pixels, is_transparent, is_invisible, keeps_lines, is_struck = astuple(parent)
    for name, value in declared.items():
        if value in ("inherit", "unset", "currentcolor"):
            continue
        if name == "color":
            colour, opacity = css.colour(value) or (None, 1)
            is_transparent = opacity <= FAINTEST_OPACITY
        elif name in ("background", "background-color"):
            background = _background(value, parent.background)
        elif name == "font-size":
            font_pixels = _font_pixels(value, parent)
        elif name == "font":
            size = _FONT_SIZE.search(value)
            font_pixels = _font_pixels(size[1] if size else "", parent)
        elif name == "visibility":
            is_invisible = value in ("hidden", "collapse")
        elif name == "white-space":
            keeps_lines = value.startswith(("pre", "break-spaces"))
        elif name in ("text-decoration", "text-decoration-line"):
            is_struck |= "line-through" in value
    if _has_unknown_backdrop(declared):
        background = None
    return Look(colour, background, font_pixels, is_transparent, is_invisible, keeps_lines, is_struck)


def implied_style(tag: str, attributes: Mapping[str, str | None]) -> str:
    """What an element's name and old-style attributes mean in CSS, to go before its `style`."""
    style = _TAG_STYLES.get(tag, "")
    if tag == "a":
        style = "color:linktext;" if "href" in attributes else ""
    elif tag == "font":
        style = _colour_style("color", attributes.get("color"))
        style += "font-size:medium;" if "size" in attributes else ""
    elif tag == "body":
        style = _colour_style("color", attributes.get("text"))
    if "bgcolor" in attributes:
        style += _colour_style("background-color", attributes["bgcolor"])
    if "background" in attributes or tag[:2] == "v:":
        style += "background-image:url();"
    if "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
        style += "display:none;"
    return style


def _colour_style(name: str, value: str | None) -> str:
    if not value:
        return ""
    found = _COLOUR_ATTRIBUTE.match(value)
    return f"{name}:{'unknown' if not found else '#' + found[1] if found[1] else found[2]};"


def _font_pixels(value: str, parent: Look) -> float:
    pixels = css.pixels(value, parent.font_pixels)
    return DEFAULT_FONT_PIXELS if pixels is None or pixels < 0 else pixels


def _background(value: str, behind: Colour | None) -> Colour | None:
    for word in _BACKGROUND_WORD.findall(value):
        if word in _NO_PAINT or css.pixels(word) is not None:
            continue
        colour, opacity = css.colour(word) or (None, 1)
        if colour is None or 0 < opacity < 1:
            return None
        behind = colour if opacity else behind
    return behind


def _has_unknown_backdrop(declared: dict[str, str]) -> bool:
    """Whether the text may lie on a picture, an outline, or some element other than its parent."""
    return (
        declared.get("background-image", "none") != "none"
        or "url(" in (background := declared.get("background", ""))
        or "gradient(" in background
        or declared.get("text-shadow", "none") != "none"
        or declared.get("position") in ("absolute", "fixed")
        or any_at_most(OVERLAP_PIXELS, declared, "margin-top")
    )
