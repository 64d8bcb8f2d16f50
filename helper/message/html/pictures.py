"""Tells pictures from tracking pixels and spacers."""

import math
from collections.abc import Mapping
from typing import Final

from helper.message.html import css

TRACKER_PIXELS: Final = 2
ILLEGIBLE_PIXELS: Final = 8


def shortest_side(attributes: Mapping[str, str | None], declared: dict[str, str]) -> float:
    """In pixels. Infinite where the picture's size isn't given."""
    shortest = math.inf
    for name in ("width", "height", "max-width", "max-height"):
        value = declared.get(name) or attributes.get(name)
        if (
            value
            and value[-1] != "%"
            and (length := css.pixels(value)) is not None
            and 0 <= length < shortest
        ):
            shortest = length
    return shortest
