"""Reads a style sheet into the rules that can change what is seen in a light desktop window."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Final, NamedTuple

from helper.message.html import css
from helper.message.html.look import Look, styled

WINDOW_PIXELS: Final = 1_000
PHONE_PIXELS: Final = 375
# Marks the style of an element that a phone would display.
SHOWN_ON_PHONES: Final = "--shown-on-phones:1"

_BLOCK_EDGE = re.compile(r"([{}])")
_AFFECTS_READING = re.compile(
    r"display|visibility|opacity|color|background|font(?:-size)?\s*:|overflow|position|clip|indent|transform"
    r"|(?:height|width)\s*:\s*[01](?![\d.])|max-height|-\d{3}|\d{4}px|white-space|animation|line-through|\\"
)
_CONDITION = re.compile(r"\(([^()]*+)\)")
_WIDTH_FEATURE = re.compile(r"(min|max)(?:-device)?-width")
_MEDIA_WORDS = frozenset(("only", "screen", "all", "and"))
_ARGUMENTS = r"\((?:[^()]|\([^()]*+\))*+\)"
_SELECTOR = re.compile(rf"(?:{_ARGUMENTS}|[^,])++")
# Selectors with arguments can take the library quadratic time or worse, except for a simple :not().
_COSTLY_PSEUDO_CLASS = re.compile(rf":(?!not\([\w.#-]++\))[\w-]++{_ARGUMENTS}|:[a-z]++-of-type", re.I)
_CAN_REVEAL = frozenset(
    "display visibility opacity font-size height max-height width max-width left top clip transform".split()  # noqa: SIM905
)


class Rule(NamedTuple):
    # The selector as written, which decides the rule's weight, and as it is matched.
    written: str
    selector: str
    style: str


class _Applies(IntEnum):
    """Ordered so that `min` is "and" and `max` is "or"."""

    NEVER = 0
    ON_PHONES = 1
    PERHAPS = 2
    SURELY = 3


def rules_in(sheet: str, media: str) -> Iterator[Rule]:
    """Where we can't tell whether a rule applies, it may reveal text but not hide any."""
    for selectors, style, applies in _blocks(sheet, _media_applies(media)):
        revealing: str | None = None
        for written in map(str.strip, _SELECTOR.findall(selectors)):
            selector = _COSTLY_PSEUDO_CLASS.sub(_stand_in, written)
            if applies is _Applies.SURELY and selector == written:
                yield Rule(written, selector, style)
                continue
            if revealing is None:
                revealing = _phone_mark(style) if applies is _Applies.ON_PHONES else _revealing_part(style)
            if revealing:
                yield Rule(written, selector, revealing)


def _blocks(sheet: str, applies: _Applies) -> Iterator[tuple[str, str, _Applies]]:
    pieces = _BLOCK_EDGE.split(css.without_comments(sheet).replace("<!--", " ").replace("-->", " "))
    # The selectors of each open block, or "" for an at-rule.
    blocks = [("", applies)]
    for text, edge in zip(pieces[::2], [*pieces[1::2], "}"], strict=True):
        selectors, applies = blocks[-1]
        if edge == "{":
            prelude = text.rpartition(";")[2].strip()
            if selectors:
                blocks.append(("", _Applies.NEVER))
            elif prelude.startswith("@"):
                blocks.append(("", min(applies, _at_rule_applies(prelude.lower()))))
            else:
                blocks.append((prelude, applies))
        elif len(blocks) > 1:
            blocks.pop()
            if selectors and applies and _AFFECTS_READING.search(text.lower()):
                yield selectors, text, applies


def _at_rule_applies(prelude: str) -> _Applies:
    if prelude.startswith("@media"):
        return _media_applies(prelude.removeprefix("@media"))
    return _Applies.PERHAPS if prelude.startswith(("@supports", "@layer", "@container")) else _Applies.NEVER


def _media_applies(media: str) -> _Applies:
    return max(map(_query_applies, media.lower().split(",")))


def _query_applies(query: str) -> _Applies:
    words = _CONDITION.sub(" ", query).split()
    if not _MEDIA_WORDS.issuperset(words):
        return _Applies.PERHAPS if "not" in words or "or" in words else _Applies.NEVER
    return min(map(_condition_applies, _CONDITION.findall(query)), default=_Applies.SURELY)


def _condition_applies(condition: str) -> _Applies:
    feature, _, value = map(str.strip, condition.partition(":"))
    if feature == "prefers-color-scheme":
        return _Applies.SURELY if value == "light" else _Applies.NEVER
    bound, pixels = _WIDTH_FEATURE.fullmatch(feature), css.pixels(value)
    if bound is None or pixels is None:
        return _Applies.PERHAPS
    if (pixels <= WINDOW_PIXELS) == (bound[1] == "min"):
        return _Applies.SURELY
    return _Applies.ON_PHONES if PHONE_PIXELS <= pixels <= WINDOW_PIXELS else _Applies.NEVER


def _stand_in(pseudo_class: re.Match[str]) -> str:
    """Nothing, or `*` where the pseudo-class starts its compound selector."""
    start = pseudo_class.start()
    return "*" if start == 0 or pseudo_class.string[start - 1] in " \t\n>+~" else ""


def _phone_mark(style: str) -> str:
    return SHOWN_ON_PHONES if css.declarations(style).get("display", "none") != "none" else ""


def _revealing_part(style: str) -> str:
    """The declarations that can only reveal text. Colours become unknown, as either might be the one."""
    kept = []
    for declaration in style.split(";"):
        priority = "!important" if "!" in declaration else ""
        for name, value in css.declarations(declaration).items():
            if name == "color":
                kept.append(f"color:unknown{priority}")
            elif name in ("background", "background-color", "background-image"):
                kept.append(f"background-image:unknown{priority}")
            elif (name, value) == ("overflow", "visible") or (name in _CAN_REVEAL and _shows(declaration)):
                kept.append(declaration)
    return ";".join(kept)


def _shows(declaration: str) -> bool:
    look = styled(Look(), "div", css.declarations(f"overflow:hidden;position:relative;{declaration}"))
    return look is not None and not look.hides_text()
