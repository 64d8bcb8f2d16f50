"""The rules for what hides text, as docs/reading.md lists them. An unknown style hides nothing."""

import re
from collections.abc import Mapping
from typing import Final

from msgspec import Struct
from msgspec.structs import astuple

from helper.message.html import css
from helper.message.html.css import BLACK, WHITE, Colour

SMALLEST_FONT_PIXELS: Final = 2.5
FAINTEST_OPACITY: Final = 0.05
# The largest difference in red, green or blue, out of 255, at which text merges with its background.
SAME_COLOUR_DISTANCE: Final = 8
OFF_SCREEN_PIXELS: Final = -900
# Text pulled up this far may lie on the element before it.
OVERLAP_PIXELS: Final = -8

DEFAULT_FONT_PIXELS: Final = 16.0
_BACKGROUND_WORD = re.compile(r"[^\s(]++(?:\([^()]*+\))?")
_NO_PAINT = frozenset(("none", "inherit", "initial", "unset", "repeat", "no-repeat", "center", "top", "left"))
_FONT_SIZE = re.compile(r"(?:^|\s)(0|[\d.]++[a-z%]++)(?=[\s/]|$)")
_NO_AREA = re.compile(
    r"rect\((?:\s*+[01](?:px)?[\s,]*+){4}\)|inset\(\s*+(?:[5-9]\d|100)%\s*+\)|circle\(0(?:px|%)?\)|scale[xy]?\(0\)"
)
_TRANSLATION = re.compile(r"translate(?:[xy]|3d)?\(([^()]*+)\)")
_OPACITY_FILTER = re.compile(r"opacity\(([^()]*+)\)")
# Nothing in it can end the declaration, or swallow those that follow.
_COLOUR_ATTRIBUTE = re.compile(
    r"\s*+(?:([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|([\w# ]*+(?:\([\w ,.%]*+\))?))\s*+(?:;|$)", re.IGNORECASE
)
_CLIPPING = frozenset(("hidden", "clip", "auto", "scroll"))
_TAG_STYLES = {
    "pre": "white-space:pre;",
    "mark": "color:black;background:yellow;",
    "button": "color:buttontext;font-size:medium;",
    "input": "color:fieldtext;font-size:medium;",
}
_INLINE = frozenset("a b em font i small span strong u".split())  # noqa: SIM905
# A table's parts grow to fit their content whatever size they are given.
_GROWS_TO_FIT = frozenset("table tbody tr td th".split())  # noqa: SIM905


class Look(Struct, frozen=True, cache_hash=True):
    """What an element passes down to its content. None is a colour that we can't tell."""

    colour: Colour | None = BLACK
    background: Colour | None = WHITE
    font_pixels: float = DEFAULT_FONT_PIXELS
    is_transparent: bool = False
    is_invisible: bool = False
    keeps_lines: bool = False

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
    if _is_removed(tag, declared):
        return None
    colour, background, font_pixels, is_transparent, is_invisible, keeps_lines = astuple(parent)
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
    if _has_unknown_backdrop(declared):
        background = None
    return Look(colour, background, font_pixels, is_transparent, is_invisible, keeps_lines)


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


def _is_removed(tag: str, declared: dict[str, str]) -> bool:
    if declared.get("display") == "none" or _is_faded(declared) or _is_moved_away(declared):
        return True
    for name in ("clip", "clip-path", "transform"):
        if name in declared and _NO_AREA.match(declared[name]):
            return True
    is_box = tag not in _INLINE or declared.get("display", "inline") != "inline"
    if _any_at_most(OFF_SCREEN_PIXELS, declared, "margin-left") or (
        is_box and _any_at_most(OFF_SCREEN_PIXELS, declared, "text-indent", "margin-top")
    ):
        return True
    return (
        _any_at_most(1, declared, "height", "max-height", "width", "max-width")
        and (is_box or declared.get("position") == "absolute")
        and tag not in _GROWS_TO_FIT
        and any(
            _CLIPPING.intersection(declared.get(f"overflow{axis}", "").split()) for axis in ("", "-x", "-y")
        )
        and all(
            _any_at_most(1, declared, name)
            for name in ("min-height", "padding-top", "padding-bottom")
            if name in declared
        )
    )


def _any_at_most(pixels: float, declared: dict[str, str], *names: str) -> bool:
    for name in names:
        if name in declared and (length := _length(declared[name])) is not None and length <= pixels:
            return True
    return False


def _is_faded(declared: dict[str, str]) -> bool:
    if "opacity" not in declared and "filter" not in declared:
        return False
    if declared.get("animation-name", declared.get("animation", "none")) != "none":
        return False
    values = [declared.get("opacity", ""), *_OPACITY_FILTER.findall(declared.get("filter", ""))]
    opacities = (css.pixels(value.strip(), 1) for value in values)
    return any(opacity is not None and opacity <= FAINTEST_OPACITY for opacity in opacities)


def _is_moved_away(declared: dict[str, str]) -> bool:
    """Whether it lies off the left or top, where no scrolling reaches."""
    shifts: list[float] = []
    if "transform" in declared:
        moves = ",".join(_TRANSLATION.findall(declared["transform"])).split(",")
        shifts += (_offset(move.strip()) for move in moves if "%" not in move)
    if declared.get("position", "static") != "static":
        shifts += (_offset(declared.get(side, "")) for side in ("left", "top"))
        # These count from the far edge, about a window away.
        shifts += (1_000 - _offset(declared.get(side, "")) for side in ("right", "bottom"))
    return bool(shifts) and min(shifts) <= OFF_SCREEN_PIXELS


def _offset(value: str) -> float:
    return _length(value) or 0


def _length(value: str) -> float | None:
    return css.pixels(value, 1_000 if value.endswith("%") else 16)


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
        or _any_at_most(OVERLAP_PIXELS, declared, "margin-top")
    )
