"""Recognises the lines with which mail programs introduce a quote. Every line here starts with its `\\n`."""

import re

_MAX_LINE_CHARS = 300
_VERBS = (
    r"\b(?:wrote|writes|said|a\sécrit|schrieb|escribió|escreveu|ha scritto|schreef|het volgende geschreven"
    r"|skrev|kirjoitti|napisała?|napsala?|írta|(?:şunu )?yazdı|menulis|(?:đã )?viết|(?:на)?писала?|пишет"
    r"|έγραψε|작성|كتب|כתב)\b(?:\(\w\))?|写道|寫道|書きました"
)
_WROTE = re.compile(_VERBS, re.IGNORECASE)
_WROTE_AT_EDGE = re.compile(rf"^quoting\b|(?:{_VERBS})$", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![^\s<(\[])[^\s<(\[@]++@\S++")
# From the line's start to the date's last digit.
_DATE = re.compile(
    r"(?:(?:On|At|Le|Am|El|Em|Il|Op|Den|W dniu|In a message dated|在|\w{2,3}[.,]) \D{0,30})?"
    r"(?=.{0,40}(?:\d:\d\d|\d{4}|\d[./-]\d+[./-]\d))\d.{0,50}\d(?: ?[ap]\.?m\b)?"
)
_WORD = re.compile(r"[^\W\d_][\w'’.-]*+")
_MAX_NAME_WORDS = 6
_ORIGINAL_MESSAGE = re.compile(r"\n\s*-{2,} ?\w[\w' ]{5,30}-{2,}\s*$")

_FROM = (
    "From|Von|De|Da|Van|Från|Fra|Od|Lähettäjä|Kimden|Feladó|От|Від|Από|发件人|寄件者|差出人|보낸 사람|من|מאת"
)
_RULE = r"\n[ \t]*+[-_]{2}.{0,100}\n?"
_HEADER_BLOCK = rf"\n[ |]*+\*?(?:{_FROM}) ?[:：].*+(?:\n[ |]*+\*?[^\W\d][\w -]{{0,20}}[:：].*+){{2,7}}"
_UNMARKED_QUOTE = re.compile(rf"(?P<fields>{_HEADER_BLOCK})|\n *+On .{{10,200}} wrote:(?=\n++(?! {{0,4}}>))")
_QUOTE_MARKS = re.compile(r"\n[> \t]*+")
_RULE_AT_END = re.compile(rf"{_RULE}\Z")


def split_attribution(text: str) -> tuple[str, str]:
    """Splits the text before a quote into the author's own and a closing "On ..., Ann wrote:"."""
    end = len(text.rstrip())
    start = max(text.rfind("\n", 0, end), 0)
    line = text[start:end]
    previous = text.rfind("\n", 0, start)
    if previous >= 0 and _is_wrapped_attribution(text[previous:start], line):
        start = previous
    elif not _is_attribution(line):
        return text, ""
    return text[:start], text[start:]


def split_tail(text: str) -> tuple[str, str, str]:
    """Splits a body into the author's own text, the heading of a quote that has no marks, and that quote."""
    headings = _UNMARKED_QUOTE.finditer(text)
    heading = next((one for one in headings if one["fields"] or _is_attribution(one[0])), None)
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
    """Whether it says who wrote, perhaps when, and no more. Any other line may be the author's own."""
    if len(line) > _MAX_LINE_CHARS:
        return False
    if not line.endswith((":", "：")):
        return _ORIGINAL_MESSAGE.match(line) is not None
    rest, addresses = _ADDRESS.subn(" ", line[:-1].strip())
    if date := _DATE.match(rest):
        rest = rest[date.end() :]
    rest, edge_verbs = _WROTE_AT_EDGE.subn(" ", rest)
    rest, inner_verbs = _WROTE.subn(" ", rest)
    words = _WORD.findall(rest)
    if len(words) > _MAX_NAME_WORDS:
        return False
    if date is None:
        return bool(edge_verbs or (inner_verbs and addresses)) and all(word[0].isupper() for word in words)
    # The surer the rest, the more of a name may be in lower case.
    signs = 2 * bool(edge_verbs) + bool(addresses)
    return bool(signs or inner_verbs) and sum(word.islower() for word in words) <= signs


def _is_wrapped_attribution(first: str, second: str) -> bool:
    return (
        not first.endswith((".", "!", "?"))
        and bool(_DATE.match(first, 1) and not _DATE.match(second, 1))
        and _is_attribution(f"{first} {second[1:]}")
    )
