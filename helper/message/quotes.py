"""Removing from a reply the text that it repeats from earlier mail.

Text is compared as a sequence of words, because quoting adds marks and moves line breaks.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final

# Characters of earlier mail that one `strip` may scan. Past that, quotes are left in.
_SEARCH_BUDGET: Final = 200_000_000
_COST_OF_A_SEARCH: Final = 200
_LONG_LINE: Final = 55
_LONGEST_ATTRIBUTION: Final = 250

_WROTE: Final = re.compile(
    r"\b(?:wrote|writes|said|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|napsal"
    r"|yazdı|пишет|написал|писал)|写道|寫道|書きました|작성|^quoting |@.*>:$",
    re.IGNORECASE,
)
_DATED_OPENING: Final = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den) .*\d:\d\d")
_HEADER: Final = re.compile(r"\*?[^\W\d][\w -]{0,15}[:\uff1a]")
_FROM: Final = re.compile(
    r"\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|寄件者|差出人|보낸 사람)\s?[:\uff1a]"
)
_RULE: Final = re.compile(r"\s*(?:-{3,}[^-]{0,40}-{3,}|_{5,})\s*$")


class QuoteRemover:
    def __init__(self) -> None:
        self._added: list[str] = []
        self._earlier: list[str] = []
        self._budget = 0

    def add(self, body: str) -> None:
        self._added.append(body)

    def strip(self, body: str) -> str:
        """The body less what it quotes from the added bodies."""
        if not (self._added or self._earlier):
            return body
        self._budget = _SEARCH_BUDGET
        lines = body.split("\n")
        kept = self._without_marked_quotes(self._without_tail(lines))
        return body if len(kept) == len(lines) else "\n".join(kept).strip("\n")

    def _is_known(self, text: str) -> bool:
        self._earlier += map(_words, self._added)
        self._added.clear()
        words = _words(text)
        if words.isspace():
            return True
        for earlier in reversed(self._earlier):
            self._budget -= len(earlier) + _COST_OF_A_SEARCH
            if self._budget < 0:
                break
            if words in earlier:
                return True
        return False

    def _new_lines(self, lines: list[str]) -> list[str]:
        """Whole paragraphs are kept: a few of their words are in earlier mail only by chance."""
        if self._is_known("\n".join(lines)):
            return []
        kept: list[str] = []
        for blank, group in groupby(lines, lambda line: not line.strip("> \t")):
            paragraph = list(group)
            if blank:
                if kept and kept[-1].strip("> \t"):
                    kept.append(paragraph[0])
            elif not all(map(self._is_known, paragraph)):
                kept += paragraph
        return kept

    def _without_tail(self, lines: list[str]) -> list[str]:
        """Outlook puts the earlier mail, unmarked, below a block of headers."""
        if not (headers := _first_header_block(lines)):
            return lines
        tail = lines[headers.stop :]
        new = self._new_lines(tail)
        if not new and any(tail):
            return lines[: headers.start]
        # The headers stay, to say whose the remaining text may be.
        return [*lines[: headers.stop], "", *new] if _size(new) < _size(tail) else lines

    def _without_marked_quotes(self, lines: list[str]) -> list[str]:
        kept: list[str] = []
        for quoted, run in self._runs(lines):
            if not quoted:
                kept += run[1:] if kept and not kept[-1] and not run[0] else run
            elif new := self._new_lines(run):
                kept += new if _size(new) < _size(run) else run
            else:
                _drop_attribution(kept)
        return kept

    def _runs(self, lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
        """Stretches of quoted and of unquoted lines."""
        marked = [line.lstrip().startswith(">") for line in lines]
        for at in range(1, len(lines)):
            # Careless wrapping leaves the end of a long quoted line on a line with no mark.
            if marked[at - 1] and not marked[at] and len(lines[at - 1]) > _LONG_LINE and lines[at].strip():
                marked[at] = self._is_known(f"{lines[at - 1]} {lines[at]}")
        at = 0
        for quoted, group in groupby(marked):
            length = len(list(group))
            yield quoted, lines[at : at + length]
            at += length


def _words(text: str) -> str:
    return f" {' '.join(text.replace('>', ' ').replace('*', ' ').split())} "


def _size(lines: list[str]) -> int:
    return sum(1 for line in lines if line.strip("> \t"))


def _first_header_block(lines: list[str]) -> range | None:
    for at, line in enumerate(lines):
        if _FROM.match(line):
            block = lines[at : at + 12]
            length = next((n for n, header in enumerate(block) if not header.strip()), 0)
            if sum(1 for header in block[:length] if _HEADER.match(header)) >= 3:
                start = at
                while start and (not lines[start - 1].strip() or _RULE.match(lines[start - 1])):
                    start -= 1
                return range(start, at + length)
    return None


def _drop_attribution(lines: list[str]) -> None:
    """Takes "On Monday, Ann wrote:" off the end of the lines."""
    last = next((at for at in reversed(range(max(0, len(lines) - 3), len(lines))) if lines[at].strip()), None)
    if last is None or len(line := lines[last].strip()) > _LONGEST_ATTRIBUTION or line.startswith(">"):
        return
    if _RULE.match(line) or (line.endswith((":", "\uff1a")) and _WROTE.search(line)):
        wrapped = last and not _DATED_OPENING.match(line) and _DATED_OPENING.match(lines[last - 1])
        del lines[last - 1 if wrapped else last :]
