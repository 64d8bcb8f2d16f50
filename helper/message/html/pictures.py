"""Tells pictures from tracking pixels and spacers."""

from helper.message.html import css
from helper.message.html.visible import Attributes

_SLIVERS = frozenset(("0", "1", "2", "0px", "1px", "2px"))


def is_tracking_pixel(attributes: Attributes) -> bool:
    style = attributes.get("style")
    sizes = {**attributes, **css.declarations(style)} if style else attributes
    return sizes.get("width") in _SLIVERS or sizes.get("height") in _SLIVERS
