"""A row's line where words were searched for."""

import re
from collections.abc import Iterator

from helper.search.line import LONGEST_CUT_WORD, REACH, WIDTH, head, one_line
from helper.search.tree import Node, Text, leaves
from helper.search.words import SEPARATOR, TOKEN_CHARACTER, fold, offset_before_folding, tokens

_LEAD = WIDTH // 3
_PIECE = 1_000
_SPACE = re.compile("[ \n]")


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
    while (cut := _SPACE.search(body, start + _PIECE)) and (end := _SPACE.search(body, cut.end() + REACH)):
        yield start, body[start : end.start()]
        start = cut.end()
    yield start, body[start:]


def _wanted_in_body(query: Node) -> Iterator[Text]:
    for node, wanted in leaves(query):
        if wanted and isinstance(node, Text) and node.field in (None, "body"):
            yield node


def _pattern(text: Text) -> re.Pattern[str]:
    # A line can show no more tokens than this, and the bound keeps a search linear.
    first, *rest = map(re.escape, tokens(text.words)[: WIDTH // 2])
    # The word comes before the look behind it, so that `re` can skip ahead to a literal.
    pattern = f"{first}(?<!{TOKEN_CHARACTER}{first})" + "".join(f"{SEPARATOR}++{token}" for token in rest)
    return re.compile(pattern if text.prefix else f"{pattern}(?!{TOKEN_CHARACTER})")


def _around(body: str, start: int, match_width: int) -> str:
    before = one_line(body[max(0, start - REACH) : start])
    if before and body[start - 1].isspace():
        before += " "
    after = one_line(body[start : start + REACH])
    if start + REACH < len(body):
        after += "…"
    lead = max(min(_LEAD, WIDTH - match_width - LONGEST_CUT_WORD), WIDTH - len(after), 1)
    if len(before) > lead or start > REACH:
        before = "…" + _without_first_piece(before[-lead:])
    return before + head(after, WIDTH - len(before))


def _without_first_piece(text: str) -> str:
    """Drops what is left of a word that was cut, or one character where there are no spaces."""
    return text[max(text.find(" ", 0, LONGEST_CUT_WORD), 0) + 1 :]
