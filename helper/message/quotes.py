"""Removes from a mail the text that it quotes from earlier mails of its thread."""

import re
import string
from typing import Final

from helper.api.limits import LIMITS
from helper.message.attribution import is_only_heading, split_attribution, split_tail

# Shorter text may match an earlier mail by chance.
TELLING_BYTES: Final = 16

_QUOTE_BLOCK = re.compile(r"((?:\n {0,4}>.*)(?:\n+ {0,4}>.*)*)")
_PARAGRAPH = re.compile(r"((?>(?:\n[> \t]*+[^\n]++)+))")
_LINK_ADDRESS = re.compile(r"<(?:https?|mailto|tel):[^<>\s]*+>")
_FORMATTING = (string.whitespace + string.punctuation).encode()
# Punctuation that says something: that of a number, and what can be an answer by itself.
_TELLING_MARK = re.compile(r"[-.,:/$](?=\d)|[?!+%]|[:;]-?[()]")
_TO_FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in string.punctuation}
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n){2,}")


class QuoteRemover:
    """Holds a thread's bodies so far. `strip` a mail first, then `add` its whole body."""

    def __init__(self) -> None:
        self._bodies: list[str] = []
        self._essences: dict[int, bytes] = {}
        self._budget = 0
        # The earlier mail that was last matched, and where that match ended.
        self._source, self._position = b"", 0

    def add(self, body: str) -> None:
        self._bodies.append(body)

    def strip(self, body: str) -> str:
        """`body` without what it quotes from the added bodies, nor the lines that introduce those quotes."""
        if not self._bodies:
            return body
        self._budget = LIMITS.quote_search_bytes + 10 * len(body)
        text = "\n" + body
        own, tail_heading, tail = split_tail(text)
        *pieces, last = _QUOTE_BLOCK.split(own)
        kept = []
        for before, quote in zip(pieces[::2], pieces[1::2], strict=True):
            before, attribution = split_attribution(before)
            kept += [before, self._unknown_part(attribution, quote)]
        stripped = "".join([*kept, last, self._unknown_part(tail_heading, tail)])
        return body if stripped == text else _BLANK_LINES.sub("\n\n", stripped).lstrip("\n").rstrip()

    def _unknown_part(self, heading: str, quote: str) -> str:
        """What no earlier mail says of a quote, under its heading if the quote's opening is kept."""
        whole = _essence(quote)
        if not whole:
            return heading + quote
        if self._is_known(whole):
            return ""
        paragraphs = _PARAGRAPH.findall(quote)
        kept = [self._unknown_lines(paragraph) for paragraph in paragraphs]
        if kept == paragraphs:
            return heading + quote
        is_marked = quote.lstrip().startswith(">")
        rest = ("\n>" if is_marked else "\n").join(filter(None, kept))
        if is_only_heading(rest):
            return ""
        return heading + rest if kept[0] == paragraphs[0] else rest

    def _unknown_lines(self, paragraph: str) -> str:
        if self._is_quoted(paragraph):
            return ""
        lines = paragraph.split("\n")[1:]
        if len(lines) == 1:
            return paragraph
        return "".join("\n" + line for line in lines if not self._is_quoted(line))

    def _is_quoted(self, text: str) -> bool:
        """Whether this piece of a quote comes from an earlier mail. A short piece must do so in sequence."""
        essence = _essence(text)
        if not essence:
            return False
        if self._source.startswith(essence, self._position):
            self._position += len(essence)
            return True
        return self._is_known(essence, at_start=len(essence) < TELLING_BYTES)

    def _is_known(self, essence: bytes, *, at_start: bool = False) -> bool:
        # A search may spend only part of what is left, so that misses don't starve the searches after them.
        floor = self._budget * 2 // 3
        for index in reversed(range(len(self._bodies))):
            if self._budget <= floor:
                break
            if index not in self._essences:
                self._essences[index] = _essence(self._bodies[index])
            source = self._essences[index]
            found = source.find(essence, 0, len(essence) if at_start else None)
            if found >= 0:
                self._budget -= found
                self._source, self._position = source, found + len(essence)
                return True
            self._budget -= 100 + (0 if at_start else len(source))
        return False


def _essence(text: str) -> bytes:
    """Text without what quoting changes: wrapping, quote marks, emphasis and link addresses."""
    text = _LINK_ADDRESS.sub("", text).replace("\xa0", "")
    # Outside ASCII, these marks outlast the removal of the others.
    text = _TELLING_MARK.sub(lambda mark: mark[0].translate(_TO_FULL_WIDTH), text)
    return text.encode(errors="ignore").translate(None, _FORMATTING)
