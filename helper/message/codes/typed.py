"""Codes that a person types in, told from other numbers by the words around them."""

import re
from enum import IntEnum
from itertools import islice
from typing import Final

from helper.message.codes import words

_MOST_CANDIDATES: Final = 150
_REACH: Final = 250
_SHORT_MESSAGE: Final = 320

_ADDRESS: Final = re.compile(r"\(?https?://\S+|www\.\S+")
_DECORATION: Final = re.compile("[*\u200b-\u200f\u202a-\u202e\u2066-\u2069]")
_CANDIDATE: Final = re.compile(
    r"""(?<![\w#$€£+/@=%&\\-]) (?<!\w[.]) (?<!\d[,:\ ])
    (?: (?:[A-Z]{1,2}-)? (?P<digits> \d{4,8} | \d{3}[ -]\d{3} | \d{4}[ -]\d{4} | \d(?:\ \d){3,7} )
      | [A-Z\d]{3,5} (?:-[A-Z\d]{3,5}){1,3}
      | (?=[a-z]{0,9}\d|\w[a-z]{0,8}[A-Z]) [A-Za-z\d]{4,10}
    ) (?![\w@/=(] | [-.]\w | [,:\ ]\d{2,4}\b(?!\ [a-z]))""",
    re.ASCII | re.VERBOSE,
)
_YEAR: Final = re.compile(r"(?:19|20)\d\d")
_WORD_WITH_NUMBER: Final = re.compile(r"[A-Z]?[a-z]{3,}\d+|\d+[a-z]{1,3}|(?:[A-Z]?[a-z]{2,}){2,}")
_IS: Final = r"(?:is|ist|lautet|est|es|é|è|er|är|on|to|je|adalah|là|это)"
_JOINED_AFTER_LABEL: Final = re.compile(
    rf"[\s\"'「【\[(:=-]*|[^.!?。\n]{{0,60}}(?::|\b{_IS}\b|[是为為は는은])[\s:\"'「【\[-]*"
)
_JOINED_BEFORE_LABEL: Final = re.compile(rf"[\"'\])】」]? ?(?:{_IS}\b|as\b|[是为為がを])[^.!?。\n]{{0,50}}")
_ENTER: Final = re.compile(r"\b(?:enter|use|type)[ :]+$")
_SENTENCE_END: Final = re.compile(r"[.!?]\s|[。\n]")


class _Evidence(IntEnum):
    NONE = 0
    NEARBY = 1
    LABELLED = 2


def likeliest_codes(text: str) -> list[str]:
    """The different codes that have the best evidence."""
    lowered = text.lower()
    if not words.CODE.search(lowered) and len(text) > _SHORT_MESSAGE:
        return []
    text = _DECORATION.sub("", _ADDRESS.sub("", text))
    found: dict[str, _Evidence] = {}
    for match in islice(_CANDIDATE.finditer(text), _MOST_CANDIDATES):
        if evidence := _weigh(match):
            code = re.sub("[ -]", "", match["digits"]) if match["digits"] else match[0]
            found[code] = max(evidence, found.get(code, evidence))
    best = max(found.values(), default=None)
    return [code for code, evidence in found.items() if evidence == best]


def _weigh(match: re.Match[str]) -> _Evidence:
    text, token = match.string, match[0]
    before = text[max(0, match.start() - _REACH) : match.start()].lower()
    after = text[match.end() : match.end() + _REACH].lower()
    if _WORD_WITH_NUMBER.fullmatch(token) or words.UNIT.match(after):
        return _Evidence.NONE
    alone = before.rstrip(" \t").endswith("\n") and after.lstrip(" \t")[:1] in ("", "\n")
    if token.isalpha() and not (alone or before.rstrip().endswith(":")):
        return _Evidence.NONE
    if words.OTHER_NUMBER.search(before[-24:]) and not before.rstrip().endswith("in:"):
        return _Evidence.NONE

    numeric = bool(match["digits"])
    short = len(text) <= _SHORT_MESSAGE
    has_purpose = bool(words.PURPOSE.search(f"{before} {after}"))
    labels = list(words.CODE.finditer(before))
    if labels and _is_other_kind(labels[-1]):
        return _Evidence.NONE
    if labels and _JOINED_AFTER_LABEL.fullmatch(before, labels[-1].end()):
        if has_purpose or (numeric and (short or "your" in before[-50:])):
            return _Evidence.LABELLED
    following = words.CODE.search(after)
    if following and _is_other_kind(following):
        following = None
    if following and _JOINED_BEFORE_LABEL.fullmatch(after, 0, following.start()) and (has_purpose or numeric):
        return _Evidence.LABELLED

    if _YEAR.fullmatch(token):
        return _Evidence.NONE
    if alone and labels and (has_purpose or short):
        return _Evidence.LABELLED
    if numeric and short:
        if (labels or following) and has_purpose:
            return _Evidence.NEARBY
        if has_purpose and _ENTER.search(before):
            return _Evidence.NEARBY
    return _Evidence.NONE


def _is_other_kind(label: re.Match[str]) -> bool:
    text = label.string
    ahead = _SENTENCE_END.split(text[max(0, label.start() - 14) : label.start()])[-1]
    behind = _SENTENCE_END.split(text[label.end() : label.end() + 14])[0]
    phrase = f"{ahead}{label[0]}{behind}"
    return bool(words.OTHER_KIND.search(phrase))
