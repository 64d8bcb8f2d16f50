"""Tells pictures from tracking pixels and spacers."""

from collections.abc import Mapping
from typing import Final

from helper.message.html import css

TRACKER_PIXELS: Final = 2
ILLEGIBLE_PIXELS: Final = 8


def is_tracking_pixel(attributes: Mapping[str, str | None]) -> bool:
    return _has_side_up_to(TRACKER_PIXELS, attributes)


def is_too_small_for_text(attributes: Mapping[str, str | None]) -> bool:
    return _has_side_up_to(ILLEGIBLE_PIXELS, attributes)


def _has_side_up_to(pixels: int, attributes: Mapping[str, str | None]) -> bool:
    sizes = {**attributes, **css.declarations(attributes.get("style") or "")}
    values = (sizes.get(name) or "" for name in ("width", "height", "max-width", "max-height"))
    lengths = (css.pixels(value) for value in values if not value.endswith("%"))
    return any(length is not None and 0 <= length <= pixels for length in lengths)
