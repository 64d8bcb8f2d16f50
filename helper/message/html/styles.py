"""The CSS declarations that apply to each element, as far as they bear on whether it is seen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from helper.message import notices

Style = dict[str, str]

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BEFORE_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_COMPOUND = r"(?:[a-zA-Z][\w-]*+|[.#][\w-]++)(?:[.#][\w-]++){0,4}+"
_SIMPLE_SELECTOR = re.compile(rf"{_COMPOUND}(?:[\s>]++{_COMPOUND})?")
_SELECTOR_TAG = re.compile(r"(?:^|[\s>])[a-zA-Z]")
_DECLARATION = re.compile(
    r"(?:^|;)\s*+(display|visibility|opacity|font(?:-size)?|color|background(?:-color|-image)?"
    r"|(?:max-)?(?:height|width)|overflow|position|left|top|text-indent)\s*+:([^;!]{1,200}+)(!\s*+important)?"
)
# Each selector is tried on every tag, and one with an ancestor part on every tag's ancestors.
_MAX_MATCHING: Final = 2_000_000
_ANCESTOR_COST: Final = 10
_LEAST_TAGS: Final = 100


class Styles:
    def __init__(self, document: LexborHTMLParser, tags: int, warnings: list[str]) -> None:
        sheet = "\n".join(
            node.text()
            for node in document.tags("style")
            if node.attrs.sget("media").strip().lower() in ("", "all", "screen")
        )
        rules = list(_rules(sheet))
        self.may_paint_background = "background" in sheet.lower()
        # What rules beyond this reader set. They might reveal text that its size or colour seems to hide.
        self.uncertain = {
            name for selector, (normal, important) in rules if selector is None for name in normal | important
        }
        simple_rules = [(selector, declarations) for selector, declarations in rules if selector]
        self._matched: dict[int, tuple[Style, Style]] = {}
        room = _MAX_MATCHING // max(tags, _LEAST_TAGS)
        for selector, (normal, important) in sorted(simple_rules, key=lambda rule: _specificity(rule[0])):
            room -= _ANCESTOR_COST if ">" in selector or len(selector.split()) > 1 else 1
            if room < 0:
                # Half a cascade could hide what its other half shows.
                self._matched.clear()
                self.uncertain |= {"color", "font-size", "visibility"}
                warnings.append(notices.STYLES_TOO_LARGE)
                return
            with suppress(SelectolaxError):
                for node in document.css(selector):
                    matched = self._matched.setdefault(node.mem_id, ({}, {}))
                    matched[0].update(normal)
                    matched[1].update(important)

    def of(self, node: LexborNode, inline: str | None) -> Style:
        normal, important = self._matched.get(node.mem_id, ({}, {}))
        inline_normal, inline_important = _declarations(inline) if inline else ({}, {})
        return {**normal, **inline_normal, **important, **inline_important}


def _rules(sheet: str) -> Iterator[tuple[str | None, tuple[Style, Style]]]:
    """Each selector and its declarations. The selector is None unless simple and outside every @-block."""
    depth, selectors = 0, ""
    for match in _BEFORE_BRACE.finditer(_COMMENT.sub("", sheet).replace("<!--", "").replace("-->", "")):
        text, brace = match.groups()
        if brace == "{":
            depth += 1
            selectors = text.rpartition(";")[2].strip()
            continue
        if selectors and selectors[0] != "@" and any(declarations := _declarations(text)):
            for selector in map(str.strip, selectors.split(",")):
                yield selector if depth == 1 and _SIMPLE_SELECTOR.fullmatch(selector) else None, declarations
        depth, selectors = max(depth - 1, 0), ""


def _specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), selector.count("."), len(_SELECTOR_TAG.findall(selector))


def _declarations(block: str) -> tuple[Style, Style]:
    """A block's normal declarations, and its important ones."""
    normal: Style = {}
    important: Style = {}
    for name, value, priority in _DECLARATION.findall(_COMMENT.sub("", block).lower()):
        (important if priority else normal)[name] = value.strip()
    return normal, important
