"""How an element's style sets its text apart from the text around it."""

from typing import Final

from msgspec import Struct

from helper.message.html import css

# A narrower margin or padding doesn't read as a space.
SPACE_PIXELS: Final = 3

_BLOCKS = frozenset(("block", "flex", "grid", "table", "table-row", "list-item", "flow-root"))
_SPACINGS = frozenset(box + side for box in ("margin", "padding") for side in ("", "-left", "-right"))
_CONTAINERS = frozenset(("flex", "inline-flex", "grid", "inline-grid"))


class Layout(Struct, frozen=True):
    is_block: bool = False
    is_spaced: bool = False
    spaces_children: bool = False


INLINE: Final = Layout()


def layout_of(declared: dict[str, str]) -> Layout:
    display = declared.get("display", "inline")
    layout = Layout(
        is_block=display in _BLOCKS,
        is_spaced=display == "table-cell"
        or (display != "inline" and ("width" in declared or "min-width" in declared))
        or _has_room_beside(declared),
        spaces_children=display in _CONTAINERS,
    )
    # So that the usual case is told by identity.
    return INLINE if layout == INLINE else layout


def side_by_side(layout: Layout) -> Layout:
    """Within an element that `spaces_children`."""
    return Layout(is_spaced=True, spaces_children=layout.spaces_children)


def _has_room_beside(declared: dict[str, str]) -> bool:
    sides = []
    for name in _SPACINGS.intersection(declared):
        lengths = [declared[name]] if "-" in name else declared[name].split()
        sides += lengths[1::2] or lengths
    return any((css.pixels(side) or 0) >= SPACE_PIXELS for side in sides)
