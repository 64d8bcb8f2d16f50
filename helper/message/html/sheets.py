"""Copies a mail's style sheets into `style` attributes, as they apply in a desktop window."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from helper.message import notices
from helper.message.html import css

WINDOW_PIXELS: Final = 1_000
# A step is about one element tested against one simple selector.
STEPS_PER_CHAR: Final = 200
MAX_STEPS: Final = 30_000_000

_STEPS_PER_MATCH = 30
_BLOCK_EDGE = re.compile(r"([{}])")
_AFFECTS_VISIBILITY = re.compile(
    r"display|visibility|opacity|color|background|font(?:-size)?\s*:|overflow|position|clip|indent|transform"
    r"|(?:height|width)\s*:\s*[01](?![\d.])|-\d{3}|white-space|\\",
    re.IGNORECASE,
)
_WIDTH_CONDITION = re.compile(r"\(\s*(min|max)(?:-device)?-width\s*:\s*([\w.]+)\s*\)")
_MEDIA_WORDS = frozenset(("only", "screen", "all", "and"))
_SELECTOR_STEP = re.compile(r"\s*+([>+~]?)\s*+((?:\[[^\[\]]*+\]|[^\s>+~])++)")
# Selectors with arguments can take the library quadratic time or worse, except for a simple :not().
_SIMPLE_NOT = re.compile(r":not\([\w.#-]+\)")


class _TooComplexError(Exception):
    pass


def inline_sheets(document: LexborHTMLParser, html: str, warnings: list[str]) -> None:
    matcher = _Matcher(document, html)
    styles: dict[LexborNode, list[str]] = defaultdict(list)
    rules = [
        rule
        for sheet in document.tags("style")
        if _applies(sheet.attributes.get("media") or "")
        for rule in _rules(sheet.text())
    ]
    try:
        for selector, style in sorted(rules, key=lambda rule: _specificity(rule[0])):
            for node in matcher.select(selector):
                matcher.spend(5 * len(style))
                styles[node].append(style)
    except _TooComplexError:
        warnings.append(notices.STYLES_TOO_LARGE)
    for node, inherited in styles.items():
        node.attrs["style"] = ";".join([*inherited, node.attrs.get("style") or ""])


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each selector, with its declarations, of the rules that apply and can change what is seen."""
    pieces = _BLOCK_EDGE.split(css.without_comments(sheet).replace("<!--", " ").replace("-->", " "))
    # The selectors of each open block: "" for a media query that applies, None where nothing does.
    blocks: list[str | None] = [""]
    for text, edge in zip(pieces[::2], [*pieces[1::2], "}"], strict=True):
        if edge == "{":
            prelude = text.rpartition(";")[2].strip()
            if blocks[-1] != "":
                blocks.append(None)
            elif prelude.startswith("@"):
                blocks.append("" if prelude[:6].lower() == "@media" and _applies(prelude[6:]) else None)
            else:
                blocks.append(prelude)
        elif len(blocks) > 1 and (selectors := blocks.pop()) and _AFFECTS_VISIBILITY.search(text):
            for selector in selectors.split(","):
                yield selector.strip(), text


def _applies(media: str) -> bool:
    return any(
        _MEDIA_WORDS.issuperset(_WIDTH_CONDITION.sub(_drop_if_met, query).split())
        for query in media.lower().split(",")
    )


def _drop_if_met(condition: re.Match[str]) -> str:
    is_wider = (css.pixels(condition[2]) or 0) <= WINDOW_PIXELS
    return " " if is_wider == (condition[1] == "min") else condition[0]


def _specificity(selector: str) -> tuple[int, int, int]:
    tags = sum(compound[0].isalpha() for _, compound in _SELECTOR_STEP.findall(selector))
    return selector.count("#"), sum(map(selector.count, ".[:")), tags


class _Matcher:
    """Matches selectors in linear time. The library backtracks over combinators, so it gets none."""

    def __init__(self, document: LexborHTMLParser, html: str) -> None:
        self._document = document
        self._search_steps = html.count("<") + 100
        self._steps_left = min(STEPS_PER_CHAR * len(html), MAX_STEPS)
        self._found: dict[str, list[LexborNode]] = {}

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _TooComplexError

    def select(self, selector: str) -> list[LexborNode]:
        matched: list[LexborNode] = []
        for index, (combinator, compound) in enumerate(_SELECTOR_STEP.findall(selector)):
            candidates = self._find(compound)
            if index:
                known = dict.fromkeys(matched, True)
                candidates = [node for node in candidates if self._follows(node, combinator, known)]
            matched = candidates
            if not matched:
                break
        return matched

    def _find(self, compound: str) -> list[LexborNode]:
        if compound not in self._found:
            self.spend(self._search_steps * (1 + len(compound) // 50))
            try:
                is_supported = "(" not in _SIMPLE_NOT.sub("", compound) and "-of-type" not in compound
                self._found[compound] = self._document.css(compound) if is_supported else []
            except SelectolaxError:
                self._found[compound] = []
        self.spend(_STEPS_PER_MATCH * len(self._found[compound]))
        return self._found[compound]

    def _follows(self, node: LexborNode, combinator: str, known: dict[LexborNode, bool]) -> bool:
        """Whether `combinator` leads back from `node` to a match. Every answer on the way joins `known`."""
        passed = []
        other = _step_back(node, combinator)
        while other is not None and other not in known and combinator in ("", "~"):
            passed.append(other)
            other = _step_back(other, combinator)
        self.spend(_STEPS_PER_MATCH * len(passed))
        answer = other is not None and known.get(other, False)
        known.update(dict.fromkeys(passed, answer))
        return answer


def _step_back(node: LexborNode, combinator: str) -> LexborNode | None:
    if combinator in ("", ">"):
        return node.parent
    sibling = node.prev
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.prev
    return sibling
