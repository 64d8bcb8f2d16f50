"""Cuts HTML off before it becomes too costly to parse.

The HTML standard's tree building is quadratic in three ways: a tag searches the open elements, a new block
copies every unclosed formatting element, and an attribute is compared with those before it. This follows the
tags just closely enough to add up that work, and errs towards counting too much.
"""

import re
from typing import Final

from helper.api.limits import LIMITS

# Each allowance grows with the size of the HTML, up to a cap.
SEARCH_STEPS_PER_CHAR: Final = 1_200
MAX_SEARCH_STEPS: Final = 100_000_000
COPIED_BYTES_PER_CHAR: Final = 100
MAX_COPIED_BYTES: Final = 40_000_000

_NODE_BYTES = 150
_TOKEN = re.compile(
    r"""<(?:(/?[a-zA-Z][^\s/>]*+)(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+|!--(?s:.*?)(?:--!?>|\Z))""",
    re.ASCII,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""", re.ASCII)
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905
_FORMATTING_ENDS = {f"/{name}": name for name in _FORMATTING}
_NEVER_OPEN = frozenset("area base br col embed hr img input link meta param source wbr".split())  # noqa: SIM905
# These close themselves when the next one opens, so they can't pile up.
_SELF_CLOSING = frozenset("p option td th tr tbody thead tfoot colgroup head".split())  # noqa: SIM905
# Most tags are these, which change nothing where no other element is open in their table.
_ROW_TAGS = frozenset(("tr", "/tr", "td", "/td"))
# These close only their own kind, or close with their list.
_ITEMS = {"li": "li", "dd": "dd", "dt": "dd"}


def affordable_length(html: str) -> int:
    """How much of `html` can be parsed in time and memory proportional to its size."""
    steps = min(SEARCH_STEPS_PER_CHAR * len(html), MAX_SEARCH_STEPS)
    copies = min(COPIED_BYTES_PER_CHAR * len(html), MAX_COPIED_BYTES)
    # Within the innermost table cell; `outer` holds the same for each table around it.
    elements: list[str] = []
    formatting: list[tuple[str, str]] = []
    outer: list[tuple[list[str], list[tuple[str, str]], int]] = []
    depth = root_chars = 0

    long_tag_chars = 2 * LIMITS.html_attributes
    for token in _TOKEN.finditer(html):
        tag, name = token[0], (token[1] or "br").lower()
        if len(tag) > long_tag_chars and len(_ATTRIBUTE.findall(tag)) > LIMITS.html_attributes:
            return token.start()
        steps -= depth + len(elements) + 100 * len(formatting) if elements or formatting else depth
        if name in _NEVER_OPEN or (name in _ROW_TAGS and not (elements or formatting)):
            pass
        elif name in _FORMATTING:
            # The standard remembers three identical formatting elements, though more stay open.
            if formatting.count((name, tag)) < 3:
                formatting.append((name, tag))
            else:
                depth += 1
        elif name in _FORMATTING_ENDS:
            if formatting and formatting[-1][0] == _FORMATTING_ENDS[name]:
                formatting.pop()
            else:
                _close_formatting(formatting, _FORMATTING_ENDS[name])
        elif name in ("html", "body"):
            # Repeated, these add their attributes to the first.
            root_chars += len(tag)
            steps -= root_chars * len(tag) // 10
        elif name == "table":
            outer.append((elements, formatting, depth))
            elements, formatting, depth = [], [], depth + len(elements) + 4
        elif outer and name == "/table":
            elements, formatting, depth = outer.pop()
        elif outer and name in ("td", "th"):
            elements, formatting = [], []
        else:
            for _, source in formatting:
                copies -= _NODE_BYTES + len(source)
            _follow(elements, name)
        if steps < 0 or copies < 0:
            return token.start()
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


def _close_formatting(formatting: list[tuple[str, str]], name: str) -> None:
    index = len(formatting)
    while index:
        index -= 1
        if formatting[index][0] == name:
            del formatting[index]
            return
