"""How an element's style sets its text apart from the text around it."""

from typing import Final, NamedTuple

from helper.message.html import css

# A narrower margin or padding doesn't read as a space.
SPACE_PIXELS: Final = 3

_BLOCKS = frozenset(("block", "flex", "grid", "table", "table-row", "list-item", "flow-root"))
_CONTAINERS = frozenset(("flex", "inline-flex", "grid", "inline-grid"))


class Layout(NamedTuple):
    is_block: bool = False
    is_spaced: bool = False
    spaces_children: bool = False
    is_struck: bool = False


def layout_of(style: str) -> Layout:
    declared = css.declarations(style)
    display = declared.get("display", "inline")
    return Layout(
        is_block=display in _BLOCKS,
        is_spaced=display == "table-cell"
        or (display != "inline" and ("width" in declared or "min-width" in declared))
        or any((css.pixels(side) or 0) >= SPACE_PIXELS for side in _sides(declared)),
        spaces_children=display in _CONTAINERS,
        is_struck=any(
            "line-through" in declared.get(name, "") for name in ("text-decoration", "text-decoration-line")
        ),
    )


def _sides(declared: dict[str, str]) -> list[str]:
    """The left and right margins and paddings."""
    sides = []
    for box in ("margin", "padding"):
        lengths = declared.get(box, "").split()
        sides += lengths[1::2] or lengths
        sides += (declared.get(f"{box}-left", ""), declared.get(f"{box}-right", ""))
    return sides
