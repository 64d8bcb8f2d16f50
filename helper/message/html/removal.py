"""The styles that take an element out of sight, along with everything in it."""

import re
from typing import Final

from helper.message.html import css

FAINTEST_OPACITY: Final = 0.05
OFF_SCREEN_PIXELS: Final = -900
_NO_AREA = re.compile(
    r"rect\((?:\s*+[01](?:px)?[\s,]*+){4}\)|inset\(\s*+(?:[5-9]\d|100)%\s*+\)|circle\(0(?:px|%)?\)|scale[xy]?\(0\)"
)
_TRANSLATION = re.compile(r"translate(?:[xy]|3d)?\(([^()]*+)\)")
_OPACITY_FILTER = re.compile(r"opacity\(([^()]*+)\)")
_CLIPPING = frozenset(("hidden", "clip", "auto", "scroll"))
_INLINE = frozenset("a b em font i small span strong u".split())  # noqa: SIM905
# A table's parts grow to fit their content whatever size they are given.
_GROWS_TO_FIT = frozenset("table tbody tr td th".split())  # noqa: SIM905


def is_removed(tag: str, declared: dict[str, str]) -> bool:
    if declared.get("display") == "none" or _is_faded(declared) or _is_moved_away(declared):
        return True
    for name in ("clip", "clip-path", "transform"):
        if name in declared and _NO_AREA.match(declared[name]):
            return True
    is_box = tag not in _INLINE or declared.get("display", "inline") != "inline"
    if any_at_most(OFF_SCREEN_PIXELS, declared, "margin-left") or (
        is_box and any_at_most(OFF_SCREEN_PIXELS, declared, "text-indent", "margin-top")
    ):
        return True
    return (
        any_at_most(1, declared, "height", "max-height", "width", "max-width")
        and (is_box or declared.get("position") == "absolute")
        and tag not in _GROWS_TO_FIT
        and any(
            _CLIPPING.intersection(declared.get(f"overflow{axis}", "").split()) for axis in ("", "-x", "-y")
        )
        and all(
            any_at_most(1, declared, name)
            for name in ("min-height", "padding-top", "padding-bottom")
            if name in declared
        )
    )


def any_at_most(pixels: float, declared: dict[str, str], *names: str) -> bool:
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
