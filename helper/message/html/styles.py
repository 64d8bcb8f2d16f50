"""All that an element's style decides, worked out once for elements that are alike."""

from collections.abc import Callable
from functools import cache, lru_cache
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


def styles_of_one_mail() -> Callable[[Look, str, str], Style]:
    """By an element's parent, tag and style. A mail has few styles, and repeats each many times."""
    declarations = cache(css.declarations)

    @cache
    def style_of(parent: Look, tag: str, source: str) -> Style:
        if len(tag) + len(source) <= _LONGEST_REMEMBERED:
            return _remembered(parent, tag, source)
        return _style(parent, tag, declarations(source))

    return style_of


@lru_cache(maxsize=512)
def _remembered(parent: Look, tag: str, source: str) -> Style:
    """A sender's next mail has the same styles."""
    return _style(parent, tag, css.declarations(source))


def _style(parent: Look, tag: str, declared: dict[str, str]) -> Style:
    look = styled(parent, tag, declared)
    return Style(look, look is None or look.hides_text(), layout_of(declared), declared)
