"""The one line of a body that a row shows."""

import re
from collections.abc import Iterator
from itertools import islice

from helper.api.limits import LIMITS
from helper.search.tree import Node, Text, leaves
from helper.search.words import SEPARATOR, TOKEN_CHARACTER, fold, offset_before_folding, tokens

_WIDTH = LIMITS.snippet_chars
_LEAD = _WIDTH // 3
# How much source may go into one line, once its white space is squeezed.
_REACH = 4 * _WIDTH
_LONGEST_CUT_WORD = 12
_OPENING_LINES = 200
_PIECE = 1_000
_SPACE = re.compile("[ \n]")

# Joiners shape Persian and emoji, but beside a space they only pad a newsletter's preview.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    r"\ufeff\U000e0000-\U000e007f]|(?<!\S)[\u200c\u200d]+|[\u200c\u200d](?!\S)"
)
_UNQUOTED_LINE = re.compile(r"^[^\S\n]*+([^>\s].{0,1999})", re.MULTILINE)
_QUOTE_FOLLOWS = re.compile(r"\s*+>")
_ATTRIBUTION = re.compile(r"(?:wrote|writes|said|schrieb|écrit|escribió|scritto|写道|@|\d:\d\d).*[:：]\s*$")
_WRAPPED_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Op|Em) (?=.*\d:\d\d).*[^.!?\s]\s*+$")
_END_OF_OWN_TEXT = re.compile(r"-- ?\r?$|-{2,} ?Original Message")
_LINK_ADDRESS = re.compile(r"(?:[(<\[] ?)?(?:https?://|mailto:)[^\s<>]*(?:>| [)\]])?")
_RULE = re.compile(r"[-=_*~#─]{3,}")


def opening(body: str) -> str:
    """How the writer's own text begins, or failing that, how the body does."""
    line = ""
    for text in _own_lines(body):
        if "://" in text or "mailto:" in text:
            text = _LINK_ADDRESS.sub("", text)
        line = f"{line} {_one_line(_RULE.sub(' ', text))}".strip()
        if len(line) > _WIDTH:
            break
    return _head(line or _one_line(body.lstrip()[:_REACH]), _WIDTH)


class Highlighter:
    """Shows where the words of one query stand in each body."""

    def __init__(self, query: Node) -> None:
        self._patterns = [_pattern(text) for text in dict.fromkeys(_wanted_in_body(query))]

    @property
    def has_words(self) -> bool:
        return bool(self._patterns)

    def snippet(self, body: str) -> str | None:
        # Folding is most of a search's work. Most pieces are ASCII, which folds ten times as fast.
        for start, piece in _pieces(body):
            folded = fold(piece)
            if matches := [match for pattern in self._patterns if (match := pattern.search(folded))]:
                first = min(matches, key=re.Match.start)
                return _around(body, start + offset_before_folding(piece, first.start()), len(first[0]))
        return None


def _pieces(body: str) -> Iterator[tuple[int, str]]:
    """Each with where it starts. They end between words, and overlap by enough for a phrase."""
    start = 0
    while (cut := _SPACE.search(body, start + _PIECE)) and (end := _SPACE.search(body, cut.end() + _REACH)):
        yield start, body[start : end.start()]
        start = cut.end()
    yield start, body[start:]


def _own_lines(body: str) -> Iterator[str]:
    started = False
    for line in islice(_UNQUOTED_LINE.finditer(body), _OPENING_LINES):
        if started and _END_OF_OWN_TEXT.match(line[1]):
            return
        if not _introduces_quote(body, line):
            started = True
            yield line[1]


def _introduces_quote(body: str, line: re.Match[str]) -> bool:
    if _WRAPPED_ATTRIBUTION.match(line[1]) and not _QUOTE_FOLLOWS.match(body, line.end()):
        line = _UNQUOTED_LINE.match(body, line.end() + 1) or line
    return bool(_QUOTE_FOLLOWS.match(body, line.end()) and _ATTRIBUTION.search(line[1][-2 * _WIDTH :]))


def _wanted_in_body(query: Node) -> Iterator[Text]:
    for node, wanted in leaves(query):
        if wanted and isinstance(node, Text) and node.field in (None, "body"):
            yield node


def _pattern(text: Text) -> re.Pattern[str]:
    # A line can show no more tokens than this, and the bound keeps a search linear.
    first, *rest = map(re.escape, tokens(text.words)[: _WIDTH // 2])
    # The word comes before the look behind it, so that `re` can skip ahead to a literal.
    pattern = f"{first}(?<!{TOKEN_CHARACTER}{first})" + "".join(f"{SEPARATOR}++{token}" for token in rest)
    return re.compile(pattern if text.prefix else f"{pattern}(?!{TOKEN_CHARACTER})")


def _around(body: str, start: int, match_width: int) -> str:
    before = _one_line(body[max(0, start - _REACH) : start])
    if before and body[start - 1].isspace():
        before += " "
    after = _one_line(body[start : start + _REACH])
    if start + _REACH < len(body):
        after += "…"
    lead = max(min(_LEAD, _WIDTH - match_width - _LONGEST_CUT_WORD), _WIDTH - len(after), 1)
    if len(before) > lead or start > _REACH:
        before = "…" + _without_first_piece(before[-lead:])
    return before + _head(after, _WIDTH - len(before))


def _without_first_piece(text: str) -> str:
    """Drops what is left of a word that was cut, or one character where there are no spaces."""
    return text[max(text.find(" ", 0, _LONGEST_CUT_WORD), 0) + 1 :]


def _head(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    space = line.rfind(" ", max(0, width - _LONGEST_CUT_WORD), width)
    return line[: space if space > 0 else width - 1] + "…"


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if line.isprintable() and "\u034f" not in line:
        return line
    return " ".join(_INVISIBLE.sub("", line).split())
