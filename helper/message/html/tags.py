"""Finds tags where the HTML standard's tokeniser does, without building a tree."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from helper.api.limits import LIMITS

# In place of a name: too many attributes, or a place that can be read in two ways. Nothing follows it.
UNREADABLE: Final = ""
COMMENT: Final = "!"

_SPACE: Final = r"\t\n\f\r "
# The first form is the usual case of the second, and quicker.
_VALUE: Final = rf"""="[^"]*+"|[{_SPACE}]*+=[{_SPACE}]*+(?:"[^"]*+"|'[^']*+'|[^{_SPACE}>]*+)"""
_ATTRIBUTE: Final = re.compile(rf"[^>][^{_SPACE}/>=]*+(?:{_VALUE}|)[{_SPACE}/]*+")
_ATTRIBUTES: Final = rf"(?:{_ATTRIBUTE.pattern}){{0,{LIMITS.html_attributes}}}+"
_COMMENT: Final = r"!--(?:-?>|.*?(?:--!?>|\Z))|[!?/][^>]*+"
_TOKEN: Final = re.compile(
    rf"<(?:(/?[a-zA-Z][^{_SPACE}/>]*+)(?:>|[{_SPACE}/]*+({_ATTRIBUTES})([^>]?))|{_COMMENT})", re.DOTALL
)

# What these hold is text, whatever it looks like.
_RAW_TEXT: Final = frozenset("iframe noembed noframes script style textarea title xmp".split())  # noqa: SIM905
# Within these it may be markup after all, and a CDATA section may be text. Only a tree shows where they end.
_OTHER_RULES: Final = frozenset(("svg", "math", "template", "frameset"))
_SPECIAL: Final = _RAW_TEXT | _OTHER_RULES | {UNREADABLE}

_SCRIPT_MARK: Final = re.compile(rf"<!(?=--)|-->|</?script(?=[{_SPACE}/>])", re.IGNORECASE | re.ASCII)
_CDATA_WITH_MARKUP: Final = re.compile(r"<!\[CDATA\[(?![^<]*\]\]>)")


def tags_in(html: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """Each tag's name in lower case, with its slash if it closes; its attributes; and where it stands."""
    position, doubt = 0, None
    while True:
        for token in _TOKEN.finditer(html, position):
            name, attributes, one_too_many = token.groups("")
            name = name.lower() or COMMENT
            if one_too_many:
                name = UNREADABLE
            elif doubt:
                name = doubt.safe_reading(name, token)
            yield name, attributes, token
            if name in _SPECIAL:
                if name == UNREADABLE:
                    return
                if name in _OTHER_RULES:
                    doubt = doubt or _Doubt(html)
                elif not doubt:
                    position = _end_of_raw_text(html, name, token.end())
                    break
        else:
            return


class _Doubt:
    """Where raw text may be markup, it is read as markup, but trusted to close nothing."""

    def __init__(self, html: str) -> None:
        self._html = html
        # By element, where the text would end. Both readings must meet again there.
        self._ends: dict[str, int] = {}

    def safe_reading(self, name: str, token: re.Match[str]) -> str:
        start, end = token.span()
        ahead = [text_end for text_end in self._ends.values() if start < text_end < len(self._html)]
        if any(text_end < end for text_end in ahead) or _CDATA_WITH_MARKUP.match(self._html, start):
            return UNREADABLE
        if name in _RAW_TEXT:
            if self._ends.get(name, 0) <= start:
                self._ends[name] = _end_of_raw_text(self._html, name, end)
            elif name == "script":  # Any other ends where the one before it does.
                return UNREADABLE
        return COMMENT if ahead and (name[0] == "/" or name in ("td", "th")) else name


def count_attributes(attributes: str) -> int:
    return len(_ATTRIBUTE.findall(attributes))


def _end_of_raw_text(html: str, name: str, start: int) -> int:
    """Where the element's closing tag starts, or else the HTML ends."""
    if name != "script":
        closing = _closing_tag(name).search(html, start)
        return closing.start() if closing else len(html)
    # A script may write another from inside a comment, and that one's end isn't its own.
    in_comment = in_other = False
    for mark in _SCRIPT_MARK.finditer(html, start):
        match mark[0].lower():
            case "<!":
                in_comment = True
            case "-->":
                in_comment = in_other = False
            case "<script":
                in_other = in_comment
            case _ if in_other:
                in_other = False
            case _:
                return mark.start()
    return len(html)


@cache
def _closing_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}[{_SPACE}/>]", re.IGNORECASE | re.ASCII)
