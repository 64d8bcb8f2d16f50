"""Cuts HTML off before it becomes too costly to parse.

The HTML standard's tree building is quadratic in three ways: a tag searches the open elements, a new block
copies every unclosed formatting element, and an attribute is compared with those before it. This follows the
tags just closely enough to add up that work, and errs towards counting too much.
"""

from collections import Counter, defaultdict
from typing import Final

from helper.message.html.tags import COMMENT, UNREADABLE, count_attributes, tags_in

# Each allowance grows with the size of the HTML, up to a cap.
SEARCH_STEPS_PER_CHAR: Final = 1_200
MAX_SEARCH_STEPS: Final = 100_000_000
COPIED_BYTES_PER_CHAR: Final = 300
MAX_COPIED_BYTES: Final = 120_000_000

_NODE_BYTES = 150
# The standard remembers so many identical formatting elements, though more stay open.
_MOST_ALIKE = 3
# Odd markup can keep an element in force past a table's edge, or even past its closing tag. Honest mail
# leaves many there that aren't, so these are counted at a discount.
_DOUBTFUL_BYTES_A_STEP = 4
_DOUBTFUL_ELEMENTS_A_STEP = 8
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905
_FORMATTING_ENDS = {f"/{name}": name for name in _FORMATTING}
_NEVER_OPEN = {COMMENT, *"area base br col embed hr img input link meta param source wbr".split()}  # noqa: SIM905
# These close themselves when the next one opens, so they can't pile up.
_SELF_CLOSING = frozenset("p option td th tr tbody thead tfoot colgroup head".split())  # noqa: SIM905
# Most tags are these, which change nothing where no other element is open in their table.
_IDLE_IN_A_BARE_CELL = _NEVER_OPEN | {"tr", "/tr", "td", "/td"}
# These close only their own kind, or close with their list.
_ITEMS = {"li": "li", "dd": "dd", "dt": "dd"}

# A formatting element's name and attributes.
_Element = tuple[str, str]


class _Dropped:
    """Elements that have ended, but not for certain."""

    def __init__(self) -> None:
        self.steps_a_tag = 0.0
        self._counts: Counter[_Element] = Counter()
        self._largest_link_steps = 0

    def add(self, formatting: list[_Element], others: int = 0) -> None:
        self.steps_a_tag += others / _DOUBTFUL_ELEMENTS_A_STEP
        for element in formatting:
            if element[0] == "a":  # Only one is ever in force.
                more = max(0, _bytes([element]) // _DOUBTFUL_BYTES_A_STEP - self._largest_link_steps)
                self._largest_link_steps += more
                self.steps_a_tag += more
            elif self._counts[element] < _MOST_ALIKE:
                self._counts[element] += 1
                self.steps_a_tag += _bytes([element]) // _DOUBTFUL_BYTES_A_STEP


def affordable_length(html: str) -> int:
    """How much of `html` can be parsed in time and memory proportional to its size."""
    steps: float = min(SEARCH_STEPS_PER_CHAR * len(html), MAX_SEARCH_STEPS)
    copies = min(COPIED_BYTES_PER_CHAR * len(html), MAX_COPIED_BYTES)
    # Within the innermost table cell; `outer` holds the same for each table around it.
    elements: list[str] = []
    formatting: list[_Element] = []
    outer: list[tuple[list[str], list[_Element], int]] = []
    # By name, how many elements were open around each formatting element.
    levels: dict[str, list[int]] = defaultdict(list)
    dropped = _Dropped()
    depth = root_chars = 0
    steps_a_tag = 0.0
    idle = _IDLE_IN_A_BARE_CELL

    for name, attributes, token in tags_in(html):
        steps -= steps_a_tag
        if steps < 0 or copies < 0 or name == UNREADABLE:
            return token.start()
        if name in idle:
            continue
        if name in _FORMATTING:
            if name == "a" and formatting and (unclosed := _close_formatting(formatting, name)):
                dropped.add([unclosed])
            levels[name].append(len(elements))
            if formatting.count((name, attributes)) < _MOST_ALIKE:
                formatting.append((name, attributes))
            else:
                depth += 1
        elif closes := _FORMATTING_ENDS.get(name):
            in_order = formatting and formatting[-1][0] == closes
            closed = formatting.pop() if in_order else _close_formatting(formatting, closes)
            if len(elements) > (levels[closes] or [0]).pop() and closed:
                dropped.add([closed])
        elif name in ("html", "body"):
            # Repeated, these add their attributes to the first.
            root_chars += len(attributes)
            steps -= root_chars * len(attributes) // 10
        elif name == "table":
            outer.append((elements, formatting, depth))
            depth += len(elements) + 4 + _bytes(formatting) // _DOUBTFUL_BYTES_A_STEP
            elements, formatting = [], []
        elif outer and name == "/table":
            dropped.add(formatting, len(elements))
            elements, formatting, depth = outer.pop()
        elif outer and name in ("td", "th"):
            dropped.add(formatting, len(elements))
            elements, formatting = [], []
        else:
            if formatting:
                copies -= _bytes(formatting)
            _follow(elements, name)
        steps_a_tag, idle = depth + dropped.steps_a_tag, _IDLE_IN_A_BARE_CELL
        if elements or formatting:
            steps_a_tag, idle = steps_a_tag + len(elements) + 100 * len(formatting), _NEVER_OPEN
    return len(html)


def _follow(elements: list[str], name: str) -> None:
    """Opens or closes an element. A closing tag out of order is taken to close nothing."""
    if name[0] != "/":
        if name not in _SELF_CLOSING and elements[-1:] != [_ITEMS.get(name)]:
            elements.append(_ITEMS.get(name, name))
    elif elements and elements[-1] == _ITEMS.get(name[1:], name[1:]):
        elements.pop()
    elif len(elements) > 1 and elements[-1] in _ITEMS and elements[-2] == name[1:]:
        del elements[-2:]


def _close_formatting(formatting: list[_Element], name: str) -> _Element | None:
    for index in reversed(range(len(formatting))):
        if formatting[index][0] == name:
            return formatting.pop(index)
    return None


def _bytes(formatting: list[_Element]) -> int:
    """To copy them. Each attribute is a node too."""
    total = 0
    for _, attributes in formatting:
        total += _NODE_BYTES * (1 + count_attributes(attributes)) + len(attributes)
    return total
