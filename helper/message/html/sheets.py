"""Copies a mail's style sheets into `style` attributes, as they apply in a desktop window."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from helper.message import notices
from helper.message.html.rules import Rule, rules_in

# A step is about one element tested against one simple selector.
STEPS_PER_CHAR: Final = 200
MAX_STEPS: Final = 30_000_000

_STEPS_PER_MATCH = 30
_LONGEST_REMEMBERED_CHARS = 50_000
_SELECTOR_STEP = re.compile(r"\s*+([>+~]?)\s*+((?:\[[^\[\]]*+\]|[^\s>+~])++)")
_SIMPLE_NOT = re.compile(r":not\([\w.#-]+\)")


class _TooComplexError(Exception):
    pass


def inline_sheets(document: LexborHTMLParser, html: str, warnings: list[str]) -> None:
    matcher = _Matcher(document, html)
    styles: dict[LexborNode, list[str]] = defaultdict(list)
    sheets = tuple((sheet.text(), sheet.attributes.get("media") or "") for sheet in document.tags("style"))
    is_short = sum(len(text) + len(media) + 100 for text, media in sheets) <= _LONGEST_REMEMBERED_CHARS
    try:
        for _, selector, style in _remembered_rules(sheets) if is_short else _weakest_first(sheets):
            for node in matcher.select(selector):
                matcher.spend(5 * len(style))
                styles[node].append(style)
    except _TooComplexError:
        warnings.append(notices.STYLES_TOO_LARGE)
    for node, inherited in styles.items():
        node.attrs["style"] = ";".join([*inherited, node.attrs.get("style") or ""])


def _weakest_first(sheets: tuple[tuple[str, str], ...]) -> list[Rule]:
    """Given each sheet's text and media."""
    # Each quoted mail may repeat a sheet, and only its last copy counts.
    distinct = reversed(dict.fromkeys(reversed(sheets)))
    rules = (rule for text, media in distinct for rule in rules_in(text, media))
    return sorted(rules, key=lambda rule: _specificity(rule.written))


# A sender's mails share a template.
_remembered_rules: Final = lru_cache(maxsize=16)(_weakest_first)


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
