"""Ranks what looks like a code by how firmly the words around it say that it is one."""

import re
from bisect import bisect_right
from enum import IntEnum

from helper.message.codes import words

_CANDIDATE = re.compile(
    r"""
    (?<![A-Za-z\d_@#/\\+%&=-]) (?<![A-Za-z\d][.,]) (?<!\d[: ])
    (?: (?P<digits> \d(?:(?:\ \|\ |\ )\d){3,7} | \d{3}[ -]\d{3} | \d{4}[ -]\d{4} | \d\d\ \d\d\ \d\d )
      | (?:[A-Z]{1,2}-)? (?P<number> \d{4,10} )
      | [A-Z\d]{3,5} (?:-[A-Z\d]{3,5}){1,3}
      | (?=[A-Za-z]{0,11}\d) [A-Za-z\d]{4,12}
      | [A-Z]{4,10}
    )
    (?![A-Za-z\d_@/%=]|[.,:]\d|[.-][A-Za-z\d]{2}|\(\)|\ \d{3})
    """,
    re.VERBOSE,
)
_NOT_A_CODE = re.compile(
    r"\d+(?:st|nd|rd|th|am|pm|px|[kmg]b|mins?|hrs?)|0x\w+|\d{3}-\d{3,4}-\d{4}", re.IGNORECASE
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SENTENCE_END = re.compile(r"[.!?]\s|[。!]|\n\s*\n|;")
_DECORATION = " \t*_\"'`[]()【】「」«»“”#:.|"

# Distances in characters.
_SAME_SENTENCE = 80
_SAME_PASSAGE = 400
_SHORT_MESSAGE = 320


class _Evidence(IntEnum):
    NONE = 0
    NEARBY = 1  # "Your code for 4821 ..."
    SET_APART = 2  # Alone on a line, after a mention of a code.
    STATED = 3  # "Your code is 4821", "4821 is your code"


def likeliest_codes(prose: str) -> set[str]:
    """The codes with the firmest evidence, as they are typed in."""
    context = _Context(prose)
    if not context.is_about_authentication:
        return set()
    best: set[str] = set()
    best_rank = (_Evidence.NEARBY, False)
    for match in _CANDIDATE.finditer(prose):
        code = _as_typed(match)
        rank = (context.evidence(code, *match.span()), not (code.isalpha() or _YEAR.fullmatch(code)))
        if rank > best_rank:
            best, best_rank = set(), rank
        if rank == best_rank:
            best.add(code)
    return best


def _as_typed(match: re.Match[str]) -> str:
    digits = match["digits"] or match["number"]
    return "".join(str(int(digit)) for digit in digits if digit.isdecimal()) if digits else match[0]


class _Context:
    def __init__(self, prose: str) -> None:
        # İ alone grows when lowered, which would shift every position after it.
        self._text = text = prose.replace("İ", "i").lower()
        self._is_short = len(text) <= _SHORT_MESSAGE
        self._labels = [match.span() for match in words.CODE.finditer(text) if self._is_label(*match.span())]
        self.is_about_authentication = bool(self._labels) or self._is_short

    def evidence(self, code: str, start: int, end: int) -> _Evidence:
        text = self._text
        before = text[max(start - _SAME_SENTENCE, 0) : start].rpartition("\n")[2]
        after = text[end : end + _SAME_SENTENCE].partition("\n")[0]
        if (
            _NOT_A_CODE.fullmatch(code)
            or words.UNIT.match(after)
            or words.NUMBERS_SOMETHING_ELSE.search(before)
        ):
            return _Evidence.NONE

        index = bisect_right(self._labels, (start, start))
        lead = text[self._labels[index - 1][1] : start] if index else None
        trail = text[end : self._labels[index][0]] if index < len(self._labels) else None
        if lead is not None and (len(lead) > _SAME_PASSAGE or words.CODE.search(lead)):
            lead = None
        is_alone = not (before + after).strip(_DECORATION)
        if not any(map(str.isdigit, code)):
            return _letters_evidence(code, lead, is_alone=is_alone, ends_line=not after.strip(_DECORATION))

        follows_label = lead is not None and _is_one_sentence(lead.rstrip())
        precedes_label = trail is not None and _is_one_sentence(trail) and "\n" not in trail
        if (
            follows_label
            and lead is not None
            and (not lead.strip(_DECORATION) or words.IS.search(lead[-20:]))
        ):
            if is_alone or not _YEAR.fullmatch(code) or not after[:2].strip(_DECORATION):
                return _Evidence.STATED
        if _YEAR.fullmatch(code):
            return _Evidence.STATED if precedes_label and after.startswith(" is your") else _Evidence.NONE
        if precedes_label and words.IS_YOUR.match(after):
            return _Evidence.STATED
        if lead is not None and (is_alone or (before.rstrip().endswith(":") and _points_back(before))):
            return _Evidence.SET_APART
        if code.isdecimal() and self._is_short and (follows_label or precedes_label):
            return _Evidence.NEARBY
        is_to_enter = words.ENTER.search(before) and words.AUTHENTICATION.search(before + after)
        return _Evidence.NEARBY if is_to_enter and code.isdecimal() else _Evidence.NONE

    def _is_label(self, start: int, end: int) -> bool:
        """Whether this word for "code" names one that lets someone in."""
        text = self._text
        if words.OTHER_KIND_BEFORE.search(text, max(start - 30, 0), start) or words.OTHER_KIND_AFTER.match(
            text, end
        ):
            return False
        if words.LETS_IN.search(text, max(start - 30, 0), end + 30):
            return True
        passage = text[max(start - _SAME_PASSAGE // 2, 0) : end + _SAME_PASSAGE // 2]
        if words.OTHER_BUSINESS.search(passage):
            return False
        return self._is_short or bool(
            words.ONE_TIME_CODE.match(text, start) or words.AUTHENTICATION.search(passage)
        )


def _letters_evidence(code: str, lead: str | None, *, is_alone: bool, ends_line: bool) -> _Evidence:
    """Capitals may be a heading or a name, so they count only when set apart and, mostly, unpronounceable."""
    if lead is None or not ends_line:
        return _Evidence.NONE
    is_stated = _is_one_sentence(lead.rstrip()) and words.IS.search(lead[-20:]) is not None
    is_random = re.search(r"[^AEIOUY-]{4}|^[^AEIOUY]+$", code) is not None
    if is_stated and (is_random or len(code) >= 6):
        return _Evidence.STATED if is_random else _Evidence.NEARBY
    return _Evidence.SET_APART if is_alone and is_random else _Evidence.NONE


def _is_one_sentence(text: str) -> bool:
    return len(text) <= _SAME_SENTENCE and not _SENTENCE_END.search(text)


def _points_back(before: str) -> bool:
    """Whether a colon ends a sentence ("Here it is:") rather than a field's name ("Device:")."""
    return len(before.split()) >= 3
