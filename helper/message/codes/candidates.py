"""Ranks what looks like a code by how firmly the words around it say that it is one."""

import re
from bisect import bisect_right
from enum import IntEnum

from helper.message.codes import words
from helper.message.codes.shapes import CANDIDATE, as_typed

_NOT_A_CODE = re.compile(
    r"\d+(?:st|nd|rd|th|am|pm|px|[kmg]b|mins?|hrs?)|0x\w+|\w+-\d{3,4}-\d{4}", re.IGNORECASE
)
_GOOGLE_CODE = re.compile(r"g-\d{6}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SENTENCE_END = re.compile(r"[.?](?:\s(?!\d)|$)|[。!;]|\n\s*\n")
_UNPRONOUNCEABLE = re.compile(r"[^AEIOUY-]{5}|^[^AEIOUY]{6,}$|^[A-Z]{3,5}-[^AEIOUY]+$")
_DECORATION = " \t*_\"'`[]()【】「」«»“”#:.|-"

# Distances in characters.
_SAME_SENTENCE = 80
_SAME_PASSAGE = 400
_SMS = 320
_BRIEF_MAIL = 600


class _Evidence(IntEnum):
    NONE = 0
    NEARBY = 1  # "Your code for 4821 ..."
    SET_APART = 2  # Alone on a line, after a mention of a code that points to it.
    STATED = 3  # "Your code is 4821", "4821 is your code"


def likeliest_codes(prose: str) -> set[str]:
    """The codes with the firmest evidence, as they are typed in."""
    context = _Context(prose)
    if not context.may_hold_code:
        return set()
    best: set[str] = set()
    best_rank = (_Evidence.NEARBY, False)
    for match in CANDIDATE.finditer(prose):
        code = as_typed(match)
        rank = (context.evidence(code, *match.span()), not (code.isalpha() or _YEAR.fullmatch(code)))
        if rank > best_rank:
            best, best_rank = set(), rank
        if rank == best_rank:
            best.add(code)
    return best


class _Context:
    def __init__(self, prose: str) -> None:
        # İ alone grows when lowered, which would shift every position after it.
        self._text = text = prose.replace("İ", "i").lower()
        self._subject_end = text.find("\n")
        self._subject = text[: self._subject_end][:_SAME_PASSAGE]
        # Those met so far as the number of an order or the like.
        self._other_numbers: set[str] = set()
        self._is_sms = len(text) <= _SMS
        labels = [match.span() for match in words.CODE.finditer(text)]
        if not labels and self._is_sms and words.KEEP_SECRET.search(text):
            labels = [match.span() for match in words.PASSWORD.finditer(text)]
        self._labels = [label for label in labels if self._names_sign_in_code(*label)]
        self.may_hold_code = bool(
            self._labels or self._is_sms or words.AUTHENTICATION.search(text, 0, self._subject_end)
        )

    def evidence(self, code: str, start: int, end: int) -> _Evidence:
        before = self._text[max(start - _SAME_SENTENCE, 0) : start].rpartition("\n")[2]
        after = self._text[end : end + _SAME_SENTENCE].partition("\n")[0]
        is_alone = not (before + after).strip(_DECORATION)
        lead, trail = self._gaps_to_labels(start, end)
        if words.NUMBERS_SOMETHING_ELSE.search(before) or (is_alone and self._is_under_other_name(start)):
            if lead is not None and _only_says_what_for(lead) and not words.IS_YOUR.match(after):
                return _Evidence.SET_APART
            self._other_numbers.add(code)
            return _Evidence.NONE
        if _NOT_A_CODE.fullmatch(code) or words.UNIT.match(after):
            return _Evidence.NONE
        follows_label = lead is not None and _is_one_sentence(lead.rstrip())
        precedes_label = trail is not None and _is_one_sentence(trail) and "\n" not in trail
        is_announced = follows_label and _announces(lead or "")
        is_named = precedes_label and words.IS_YOUR.match(after) is not None
        is_set_apart = (
            lead is not None and (is_alone or _ends_in_colon(before)) and self._points_forward(lead, start)
        )
        is_under_label = is_set_apart and is_alone and _is_next_line(lead or "")

        if not any(map(str.isdigit, code)):
            if code.islower():
                return _first_of(set_apart=is_under_label and self._speaks_of_signing_in(start))
            # Capitals may be a heading or a name, unless nobody could pronounce them.
            if _UNPRONOUNCEABLE.search(code):
                return _first_of(stated=is_announced or is_named, set_apart=is_set_apart and is_alone)
            is_field = before.rstrip().endswith(":") and not after.strip(_DECORATION)
            return _first_of(nearby=is_announced and is_field and len(code) >= 6)
        if _YEAR.fullmatch(code):
            ends_sentence = not after[:2].strip(_DECORATION)
            is_stated = (is_announced and ends_sentence) or (is_named and " your " in after)
            return _first_of(stated=is_stated, set_apart=is_under_label)
        # Letters with digits also make coupons, models and versions.
        is_yours = words.YOUR_CODE_IS.search(before) and not after[:2].strip(_DECORATION)
        if any(map(str.isalpha, code)) and not (is_yours or self._speaks_of_signing_in(start)):
            return _Evidence.NONE
        is_to_enter = bool(words.ENTER.search(before) and words.AUTHENTICATION.search(before + after))
        is_explained_below = is_alone and trail is not None and len(trail) <= _SAME_SENTENCE
        is_beside_label = self._is_sms and (follows_label or precedes_label)
        return _first_of(
            stated=is_announced or is_named or bool(_GOOGLE_CODE.fullmatch(self._text, start, end)),
            set_apart=is_set_apart,
            nearby=code.isdecimal()
            and code not in self._other_numbers
            and (is_to_enter or is_explained_below or is_beside_label),
        )

    def _gaps_to_labels(self, start: int, end: int) -> tuple[str | None, str | None]:
        """The text back to the last word for "code" and on to the next, where those are ours and near."""
        index = bisect_right(self._labels, (start, start))
        lead = self._text[self._labels[index - 1][1] : start] if index else None
        if lead is not None and (len(lead) > _SAME_PASSAGE or words.CODE.search(lead)):
            lead = None
        return lead, self._text[end : self._labels[index][0]] if index < len(self._labels) else None

    def _points_forward(self, lead: str, start: int) -> bool:
        """Whether the label before `lead` introduces a code, rather than merely mentioning one."""
        label_end = start - len(lead)
        opening = _SENTENCE_END.split(self._text[max(label_end - _SAME_SENTENCE, 0) : label_end])[-1]
        sentence = opening.rpartition("\n")[2] + _SENTENCE_END.split(lead)[0]
        if lead.rstrip(" \n*#").endswith(":") or words.POINTS_FORWARD.search(sentence):
            return True
        is_heading = label_end <= self._subject_end or not lead.partition("\n")[0].strip(" *")
        # An address or a table of details would put short lines in between.
        between = [line for line in lead.split("\n")[1:-1] if line.strip(_DECORATION)]
        runs_on = all(len(line.split()) > 4 or _SENTENCE_END.search(line) for line in between)
        return (is_heading or runs_on) and not words.MERE_MENTION.search(sentence)

    def _is_under_other_name(self, start: int) -> bool:
        """Whether the line above is "Order number", "Call us on" or the like."""
        above = self._text[max(start - _SAME_SENTENCE, 0) : start].rstrip(_DECORATION + "\n")
        line = above.rpartition("\n")[2]
        if words.CONTACT.search(line):
            return True
        is_field = len(line.split()) <= 3 and not (
            words.CODE.search(line) or words.AUTHENTICATION.search(line)
        )
        return is_field and words.NUMBERS_SOMETHING_ELSE.search(line) is not None

    def _speaks_of_signing_in(self, start: int) -> bool:
        passage = self._text[max(start - _SAME_PASSAGE, 0) : start + _SAME_SENTENCE]
        text = f"{self._subject} {passage}"
        return bool(words.AUTHENTICATION.search(text) or words.LETS_IN.search(text))

    def _names_sign_in_code(self, start: int, end: int) -> bool:
        text, near = self._text, max(start - 30, 0)
        if words.OTHER_KIND_BEFORE.search(text, near, start) or words.OTHER_KIND_AFTER.match(text, end):
            return False
        line = text[near:start].rpartition("\n")[2] + text[start : end + 30].partition("\n")[0]
        if words.LETS_IN.search(line):
            return True
        passage = text[max(start - _SAME_PASSAGE // 2, 0) : end + _SAME_PASSAGE // 2]
        if words.OTHER_BUSINESS.search(f"{self._subject} {passage}") or words.PURCHASE.search(self._subject):
            return False
        # A note that is about little else needs no second word, which spares us one in every language.
        return (
            len(text) <= _BRIEF_MAIL or end <= self._subject_end or bool(words.AUTHENTICATION.search(passage))
        )


def _first_of(*, stated: bool = False, set_apart: bool = False, nearby: bool = False) -> _Evidence:
    return _Evidence(
        max(stated * _Evidence.STATED, set_apart * _Evidence.SET_APART, nearby * _Evidence.NEARBY)
    )


def _is_one_sentence(text: str) -> bool:
    return len(text) <= _SAME_SENTENCE and not _SENTENCE_END.search(text)


def _is_next_line(lead: str) -> bool:
    """Whether no line of text stands between the label's line and the candidate's."""
    return not lead.partition("\n")[2].rpartition("\n")[0].strip(_DECORATION + "\n")


def _only_says_what_for(lead: str) -> bool:
    """In "the code for your account is 4821", the number is not the account's."""
    return _is_one_sentence(lead) and bool(words.PURPOSE.search(lead)) and not words.MERE_MENTION.search(lead)


def _announces(lead: str) -> bool:
    return not lead.strip(_DECORATION + "\n") or words.IS.search(lead[-20:]) is not None


def _ends_in_colon(before: str) -> bool:
    """Whether a colon ends a sentence ("Here it is:") rather than a field's name ("Device:")."""
    return before.rstrip().endswith(":") and len(before.split()) >= 3
