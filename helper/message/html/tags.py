"""Finds tags where the HTML standard's tokeniser does, without building a tree."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from helper.api.limits import LIMITS

# In place of a name: too many attributes, or what may be either text or markup. Nothing follows it.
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
_SPECIAL: Final = _RAW_TEXT | _OTHER_RULES

_SCRIPT_MARK: Final = re.compile(rf"<!(?=--)|-->|</?script(?=[{_SPACE}/>])", re.IGNORECASE | re.ASCII)
_WITHOUT_MARKUP: Final = re.compile(r"[^<]*+(?:(?:<!--[^<]*-->|<!\[CDATA\[[^<]*\]\]>)[^<]*+)?")
_CDATA_WITH_MARKUP: Final = re.compile(r"<!\[CDATA\[(?![^<]*\]\]>)")


def tags_in(html: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """Each tag's name in lower case, with its slash if it closes; its attributes; and where it stands."""
    position, in_doubt = 0, False
    never_closed: set[str] = set()
    while True:
        for token in _TOKEN.finditer(html, position):
            name, attributes, one_too_many = token.groups("")
            if name and not one_too_many:
                yield (name := name.lower()), attributes, token
                if name in _SPECIAL and name not in never_closed:
                    break
            elif name or (in_doubt and _CDATA_WITH_MARKUP.match(html, token.start())):
                yield UNREADABLE, "", token
                return
            else:
                yield COMMENT, "", token
        else:
            return
        position = token.end()
        if name in _OTHER_RULES:
            in_doubt = True
            continue
        end = _end_of_raw_text(html, name, position)
        if not in_doubt or _WITHOUT_MARKUP.fullmatch(html, position, end):
            position = end
        elif end == len(html) and not _closing_tag(name).search(html, position):
            # As an icon's <title/>. As text the rest would hold no tag, so markup is the safe reading.
            never_closed.add(name)
        else:
            yield UNREADABLE, "", token
            return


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
