"""Drawing questions from the mailbox, and checking any program's answers to them."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import islice

from benchmarks import corpus
from benchmarks.expecting import expect
from benchmarks.facts import Facts, facts_at, originals

PAGE = 20
# More than one pass of the corpus, which then repeats.
_REACH = 5_000


@dataclass(frozen=True)
class Match:
    """Programs differ on what a word is, so a query has mail that must match and more that may."""

    must: Callable[[int], bool]
    may: Callable[[int], bool]

    def __and__(self, other: "Match") -> "Match":
        return Match(lambda p: self.must(p) and other.must(p), lambda p: self.may(p) and other.may(p))

    def __or__(self, other: "Match") -> "Match":
        return ~(~self & ~other)

    def __invert__(self) -> "Match":
        return Match(lambda p: not self.may(p), lambda p: not self.must(p))


def exactly(holds: Callable[[int], bool]) -> Match:
    return Match(holds, holds)


EVERY = exactly(lambda _: True)
UNKNOWN = Match(lambda _: False, lambda _: True)


def holding(words: str, *, prefix: bool = False) -> Match:
    spaced = f" {words}" if prefix else f" {words} "
    return _by_content(
        lambda mail: spaced in mail.prose, lambda mail: all(w in mail.everything for w in words.split())
    )


def sent_by(address: str) -> Match:
    return _by_content(lambda mail: mail.sender == address, lambda mail: address in mail.sender_header)


def with_attachment() -> Match:
    return _by_content(lambda mail: mail.has_named_attachment, lambda mail: not mail.is_text_alone)


class Truth:
    """A mail is known by its position, the oldest being 0. The same seed draws the same questions."""

    def __init__(self, messages: int, seed: int) -> None:
        self.messages = messages
        self.random = random.Random(seed)

    def position(self) -> int:
        return self.random.randrange(self.messages)

    def words(self, count: int = 1) -> str:
        """Neighbours in some mail. A word is drawn as often as it is written."""
        pattern = " " + "([a-z]{4,}) " * count
        while not (found := [m[0].strip() for m in re.finditer(pattern, facts_at(self.position()).prose)]):
            pass
        return self.random.choice(found)

    def sender(self) -> str:
        while not re.fullmatch(r"\w[\w.]*@\w[\w.]+", address := facts_at(self.position()).sender):
            pass
        return address

    def check_page(
        self, dates: list[datetime], match: Match, *, threads: bool = False, newest_first: bool = True
    ) -> None:
        """The newest 20 matches. A program that lists threads gives each one's newest match."""
        found = [corpus.position_of(date) for date in dates]
        owed = list(islice(filter(match.must, self._around(found)), 1 if threads else PAGE))
        expect(len(owed) <= len(set(found)) == len(found) <= PAGE, f"{len(found)} rows")
        expect(all(0 <= p < self.messages and match.may(p) for p in found), "a mail that doesn't match")
        if newest_first:
            expect(found == sorted(found, reverse=True), "not newest first")
            reached = found[-1] if len(found) == PAGE else -1
            # A later mail of the same thread may stand for it.
            shown = [p for p in owed if p <= found[0]] if threads else found
            expect(all(p in shown for p in owed if p > reached), "a match is missing")

    def check_total(self, total: int, match: Match) -> None:
        least, most = (sum(map(holds, range(self.messages))) for holds in (match.must, match.may))
        expect(least <= total <= most, f"a total of {total}, not {least} to {most}")

    def _around(self, found: list[int]) -> Iterator[int]:
        """Where a missing match is looked for, newest first: at the top, and round the first row."""
        top = self.messages - 1
        first = min(found[0], top) if found else top
        middle = max(top - _REACH, -1)
        yield from range(top, middle, -1)
        yield from range(min(middle, first + _REACH), max(first - _REACH, -1), -1)


def check_mail(position: int, date: datetime, body: str) -> None:
    expect(corpus.position_of(date) == position, "another mail")
    # Programs join wrapped lines in their own ways, so one word stands for the text.
    word = re.search(" [a-z]{4,} ", facts_at(position).prose[:2_000])
    expect(not word or word[0].strip() in body.lower(), "another body")


def _by_content(must: Callable[[Facts], bool], may: Callable[[Facts], bool]) -> Match:
    def remembered(holds: Callable[[Facts], bool]) -> Callable[[int], bool]:
        of_original = cache(lambda number: holds(originals()[number]))
        return lambda position: of_original(position % len(originals()))

    return Match(remembered(must), remembered(may))
