"""All that an element's style decides, worked out once for elements that are alike."""

from functools import lru_cache
from typing import Final, NamedTuple

from helper.message.html import css
from helper.message.html.layout import Layout, layout_of
from helper.message.html.look import Look, styled

_LONGEST_REMEMBERED: Final = 2_000


class Style(NamedTuple):
    # None for an element that is hidden along with everything in it.
    look: Look | None
    hides_text: bool
    layout: Layout
    declared: dict[str, str]


def style_of(parent: Look, tag: str, source: str) -> Style:
    return (_remembered if len(source) <= _LONGEST_REMEMBERED else _work_out)(parent, tag, source)


def _work_out(parent: Look, tag: str, source: str) -> Style:
    declared = css.declarations(source)
    look = styled(parent, tag, declared)
    return Style(look, look is None or look.hides_text(), layout_of(declared), declared)


# A mail has few styles and repeats each many times, and its sender's next mail has the same ones.
_remembered: Final = lru_cache(maxsize=512)(_work_out)
