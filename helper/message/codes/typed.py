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
_CANDIDATE: Final = re.compile(
    r"""(?<![\w#$€£+/@=%&\\-]) (?<!\w[.]) (?<!\d[,:\ ])
    (?: (?:[A-Z]{1,2}-)? (?P<digits> \d{4,8} | \d{3}[ -]\d{3} | \d{4}[ -]\d{4} | \d(?:\ \d){3,7} )
      | [A-Z\d]{3,5} (?:-[A-Z\d]{3,5}){1,3}
      | (?=[a-z]{0,9}\d|\w[a-z]{0,8}[A-Z]) [A-Za-z\d]{4,10}
    ) (?![\w@/=] | [-.]\w | [,:\ ]\d{2,4}\b(?!\ [a-z]))""",
    re.ASCII | re.VERBOSE,
)
_YEAR: Final = re.compile(r"(?:19|20)\d\d")
_GOOGLE_CODE: Final = re.compile(r"G-\d{6}")
_GROUPS: Final = re.compile(r"\w{4}-\w{4}")
# Such as Windows95, 1200px, PayPal, 640x480 and CVE-2026-1234.
_NOT_RANDOM: Final = re.compile(
    r"[A-Z]?[a-z]{3,}\d+|\d+[a-z]{1,3}|(?:[A-Z]?[a-z]{2,}){2,}|\d+x\d+|[A-Z]+-(?:19|20)\d\d-\d+"
)
_IS: Final = r"(?:is|ist|lautet|est|es|é|è|er|är|on|to|je|adalah|là|это)"
_DIRECTLY_AFTER_LABEL: Final = re.compile(rf" ?(?:{_IS}:?|:)\s*")
_JOINED_AFTER_LABEL: Final = re.compile(
    rf"[\s\"'「【\[(:=-]*|[^.!?。\n]{{0,60}}(?::|\b{_IS}\b|[是为為は는은])[\s:\"'「【\[-]*"
)
_JOINED_BEFORE_LABEL: Final = re.compile(
    rf"[\"'\])】」]? ?(?:{_IS}\b|as\b|[是为為がを(]|[이가] )[^.!?。\n]{{0,50}}"
)
_YOUR: Final = re.compile(r"\b(?:your|ihr|dein|votre|tu|su|seu|tuo|ваш) (?:\w+ ){0,2}$")
_ENTER: Final = re.compile(r"\b(?:enter|use|type)[ :]+$")
_ENTER_NUMBER: Final = re.compile(r"(?:nter|se|ype)[ :*]+\d{3}")
_SENTENCE_END: Final = re.compile(r"[.!?]\s|[。\n]")


class _Evidence(IntEnum):
    NONE = 0
    NEARBY = 1
    LABELLED = 2


def likeliest_codes(text: str) -> list[str]:
    """The different codes that have the best evidence."""
    if len(text) > _SHORT_MESSAGE and not (_ENTER_NUMBER.search(text) or words.CODE.search(text.lower())):
        return []
    text = _ADDRESS.sub("", text).replace("*", "")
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
    if _is_something_else(token, before, after):
        return _Evidence.NONE
    label = max(words.CODE.finditer(before), key=re.Match.start, default=None)
    if label and _is_other_kind(label):
        return _Evidence.NONE
    following = words.CODE.search(after)
    if following and _is_other_kind(following):
        following = None

    short = len(text) <= _SHORT_MESSAGE
    has_purpose = bool(words.PURPOSE.search(f"{before} {after}"))
    alone = before.rstrip(" \t").endswith("\n") and after.lstrip(" \t")[:1] in ("", "\n")
    if label and alone and not _YEAR.fullmatch(token) and (has_purpose or short or _GROUPS.fullmatch(token)):
        return _Evidence.LABELLED
    if token.isalpha():
        # Letters alone are usually a word, so nothing may come between them and the label.
        direct = label and has_purpose and _DIRECTLY_AFTER_LABEL.fullmatch(before, label.end())
        return _Evidence.LABELLED if direct else _Evidence.NONE

    numeric = bool(match["digits"])
    if (
        label
        and _JOINED_AFTER_LABEL.fullmatch(before, label.end())
        and (has_purpose or (numeric and short) or _YOUR.search(before, 0, label.start()))
    ):
        return _Evidence.LABELLED
    if following and _JOINED_BEFORE_LABEL.fullmatch(after, 0, following.start()) and (has_purpose or numeric):
        return _Evidence.LABELLED
    if short and (_GOOGLE_CODE.fullmatch(token) or _is_numeric_password(token, before, after)):
        return _Evidence.NEARBY
    if not (numeric and has_purpose) or _YEAR.fullmatch(token):
        return _Evidence.NONE
    if (short and (label or following)) or (_ENTER.search(before) and words.PURPOSE.search(after[:40])):
        return _Evidence.NEARBY
    return _Evidence.NONE


def _is_numeric_password(token: str, before: str, after: str) -> bool:
    """Some senders call their code a password. One that lasts would be more than a few digits."""
    if not token.isdigit() or len(token) > 6 or _YEAR.fullmatch(token):
        return False
    following = words.PASSWORD.search(after)
    return bool(following and _JOINED_BEFORE_LABEL.fullmatch(after, 0, following.start())) or any(
        _DIRECTLY_AFTER_LABEL.fullmatch(before, label.end()) for label in words.PASSWORD.finditer(before)
    )


def _is_something_else(token: str, before: str, after: str) -> bool:
    return bool(
        _NOT_RANDOM.fullmatch(token)
        or words.UNIT.match(after)
        or words.OTHER_NUMBER.search(before[-24:])
        or words.BARGAIN.search(_SENTENCE_END.split(after[:50])[0])
    )


def _is_other_kind(label: re.Match[str]) -> bool:
    text = label.string
    ahead = _SENTENCE_END.split(text[max(0, label.start() - 24) : label.start()])[-1]
    behind = _SENTENCE_END.split(text[label.end() : label.end() + 18])[0]
    return not words.SIGN_IN_KIND.search(ahead) and bool(words.OTHER_KIND.search(ahead + label[0] + behind))
