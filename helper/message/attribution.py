"""Recognises the lines with which mail programs introduce a quote. Every line here starts with its `\\n`."""

import re

_MAX_LINE_CHARS = 300
_WROTE = re.compile(
    r"wrote|writes|said|quoting|écrit|schrieb|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|napsal"
    r"|írta|yazdı|menulis|viết|писал|пишет|έγραψε|写道|寫道|書きました|작성|كتب|כתב",
    re.IGNORECASE,
)
_DATE_OR_ADDRESS = re.compile(r"\w@\w|\d:\d\d.*\d{4}|\d{4}.*\d:\d\d")
_STARTS_WITH_DATE = re.compile(r"\n(?:(?:On|At|Le|Am|El|Em|Il|Op|Den|W dniu) .{0,30})?\d")
_ORIGINAL_MESSAGE = re.compile(r"\n\s*-{2,} ?\w[\w' ]{5,30}-{2,}\s*$")

_FROM = (
    "From|Von|De|Da|Van|Från|Fra|Od|Lähettäjä|Kimden|Feladó|От|Від|Από|发件人|寄件者|差出人|보낸 사람|من|מאת"
)
_RULE = r"\n[ \t]*+[-_]{2}.{0,100}\n?"
_HEADER_BLOCK = rf"\n\*?(?:{_FROM}) ?[:：].*+(?:\n\*?[^\W\d][\w -]{{0,20}}[:：].*+){{2,7}}"
_UNMARKED_QUOTE = re.compile(rf"{_HEADER_BLOCK}|\nOn .{{10,200}} wrote:(?=\n++(?! {{0,4}}>))")
_QUOTE_MARKS = re.compile(r"\n[> \t]*+")
_RULE_AT_END = re.compile(rf"{_RULE}\Z")


def split_attribution(text: str) -> tuple[str, str]:
    """Splits the text before a quote into the author's own and a closing "On ..., Ann wrote:"."""
    end = len(text.rstrip())
    start = max(text.rfind("\n", 0, end), 0)
    line = text[start:end]
    if len(line) > _MAX_LINE_CHARS or not _is_attribution(line):
        return text, ""
    previous = text.rfind("\n", 0, start)
    is_wrapped = (
        previous >= 0 and not _STARTS_WITH_DATE.match(line) and _opens_attribution(text[previous:start])
    )
    if is_wrapped:
        start = previous
    return text[:start], text[start:]


def split_tail(text: str) -> tuple[str, str, str]:
    """Splits a body into the author's own text, the heading of a quote that has no marks, and that quote."""
    heading = _UNMARKED_QUOTE.search(text)
    if heading is None:
        return text, "", ""
    rule = _RULE_AT_END.search(text, max(heading.start() - _MAX_LINE_CHARS, 0), heading.start())
    start = (rule or heading).start()
    return text[:start], text[start : heading.end()], text[heading.end() :]


def is_only_heading(quote: str) -> bool:
    """Whether a quote holds nothing but the "From: ... Subject: ..." lines that some programs put in it."""
    own, heading, tail = split_tail(_QUOTE_MARKS.sub("\n", quote))
    return bool(heading) and not (own + tail).strip()


def _is_attribution(line: str) -> bool:
    if line.endswith((":", "：")):
        return bool(_WROTE.search(line) or _DATE_OR_ADDRESS.search(line))
    return _ORIGINAL_MESSAGE.match(line) is not None


def _opens_attribution(line: str) -> bool:
    return (
        len(line) <= _MAX_LINE_CHARS
        and not line.endswith((".", "!", "?"))
        and bool(_STARTS_WITH_DATE.match(line) and _DATE_OR_ADDRESS.search(line))
    )
