"""Cuts HTML short before it costs the parser too much.

The parser searches its open elements at most tags, so its time grows with the square of the depth, and it
can't be interrupted. The depth is therefore estimated from the tags alone, before parsing.
"""

import re
from typing import Final

from helper.message import notices

MAX_DEPTH: Final = 512
MAX_TAGS: Final = 200_000

_TAG = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))|<(/?)([a-z][^\s/>]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""", re.ASCII)
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"})
_ENDED_BY_SIBLING = frozenset({"a", "p", "li", "dd", "dt", "option", "td", "th", "tr"})
_TABLE = frozenset({"table", "tbody", "tr", "td", "th"})
_BLOCKS = frozenset({"div", "p", "li", "ul", "ol", "dl", "blockquote", "center", "h1", "h2", "h3", "h4"})
_FORMATTING = frozenset(
    {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
)
_INLINE = _FORMATTING | {"span"}
# The parser copies unclosed formatting into each later block, which multiplies memory.
_MAX_COPIES: Final = 500_000
# The parser compares each attribute of a tag with all those before it.
_MAX_ATTRIBUTES: Final = 500


def affordable_start(html: str, warnings: list[str]) -> str:
    """`html` up to the first tag that passes a limit."""
    elements = _OpenElements()
    copies = 0
    for count, tag in enumerate(_TAG.finditer(html)):
        is_end, name, attributes = tag.groups("")
        if is_end:
            elements.close(name.lower())
        elif name:
            elements.open(name.lower(), attributes)
        copies += len(elements.unclosed_formatting)
        if (
            count >= MAX_TAGS
            or len(elements.names) > MAX_DEPTH
            or copies > _MAX_COPIES
            or (len(attributes) > _MAX_ATTRIBUTES and len(_ATTRIBUTE.findall(attributes)) > _MAX_ATTRIBUTES)
        ):
            warnings.append(notices.HTML_TOO_LARGE)
            return html[: tag.start()]
    return html


class _OpenElements:
    """A rough model of the parser's stack. Where nesting is doubtful, an element stays open."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.unclosed_formatting: set[tuple[str, str]] = set()
        self._attributes: list[str] = []

    def open(self, name: str, attributes: str) -> None:
        if name == "tr" and self.names[-1:] in (["td"], ["th"]):
            self.close(self.names[-1])
        if name in _ENDED_BY_SIBLING and self._innermost_outside_inline(name) == name:
            self.close(name)
        if name not in _VOID:
            self.names.append(name)
            self._attributes.append(attributes)

    def close(self, name: str) -> None:
        if name not in self.names:
            return
        index = len(self.names) - 1 - self.names[::-1].index(name)
        if inner := self.names[index + 1 :]:
            if name in _TABLE:
                is_blocked = "table" in inner
            elif name in _BLOCKS:
                is_blocked = not (_INLINE | _BLOCKS).issuperset(inner)
            else:
                is_blocked = not _INLINE.issuperset(inner)
            if is_blocked:
                return
            # Formatting ends with its table cell.
            if name not in _TABLE:
                closed = zip(inner, self._attributes[index + 1 :], strict=True)
                self.unclosed_formatting.update(tag for tag in closed if tag[0] in _FORMATTING)
        del self.names[index:], self._attributes[index:]

    def _innermost_outside_inline(self, wanted: str) -> str:
        return next((name for name in reversed(self.names) if name == wanted or name not in _INLINE), "")
