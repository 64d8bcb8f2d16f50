"""What the mailbox holds, worked out without Maho, so that every program's answers can be checked."""

import email
import html
import random
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from email.header import decode_header
from email.utils import parseaddr
from functools import cache
from itertools import islice
from typing import NamedTuple, cast

from benchmarks import corpus
from benchmarks.client import expect

PAGE = 20
# More than one pass of the corpus, which then repeats.
_REACH = 5_000


class _Facts(NamedTuple):
    sender: str
    sender_header: str
    # The body of a plain mail, with single spaces round its words. Every program indexes these.
    prose: str
    # All of the mail, as sent and as decoded. No program finds a word that isn't here.
    everything: str
    has_named_attachment: bool
    is_text_alone: bool


@dataclass(frozen=True)
class Match:
    """Programs differ on what a word is, so a query has mail that must match and more that may."""

    must: Callable[[int], bool]
    may: Callable[[int], bool]

    def __and__(self, other):
        return Match(lambda p: self.must(p) and other.must(p), lambda p: self.may(p) and other.may(p))

    def __or__(self, other):
        return ~(~self & ~other)

    def __invert__(self):
        return Match(lambda p: not self.may(p), lambda p: not self.must(p))


def exactly(holds):
    return Match(holds, holds)


EVERY = exactly(lambda _: True)
UNKNOWN = Match(lambda _: False, lambda _: True)


def holding(words, *, prefix=False):
    spaced = f" {words}" if prefix else f" {words} "
    return _by_content(
        lambda mail: spaced in mail.prose, lambda mail: all(w in mail.everything for w in words.split())
    )


def sent_by(address):
    return _by_content(lambda mail: mail.sender == address, lambda mail: address in mail.sender_header)


def with_attachment():
    return _by_content(lambda mail: mail.has_named_attachment, lambda mail: not mail.is_text_alone)


class Truth:
    """A mail is known by its position, the oldest being 0. The same seed draws the same questions."""

    def __init__(self, messages, seed):
        self.messages = messages
        self.random = random.Random(seed)

    def position(self):
        return self.random.randrange(self.messages)

    def words(self, count=1):
        """Neighbours in some mail. A word is drawn as often as it is written."""
        pattern = " " + "([a-z]{4,}) " * count
        while not (found := [m[0].strip() for m in re.finditer(pattern, _facts(self.position()).prose)]):
            pass
        return self.random.choice(found)

    def sender(self):
        while not re.fullmatch(r"\w[\w.]*@\w[\w.]+", address := _facts(self.position()).sender):
            pass
        return address

    def check_page(self, dates, match, *, threads=False, newest_first=True):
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

    def check_total(self, total, match):
        least, most = (sum(map(holds, range(self.messages))) for holds in (match.must, match.may))
        expect(least <= total <= most, f"a total of {total}, not {least} to {most}")

    def _around(self, found):
        """Where a missing match is looked for, newest first: at the top, and round the first row."""
        top = self.messages - 1
        first = min(found[0], top) if found else top
        middle = max(top - _REACH, -1)
        yield from range(top, middle, -1)
        yield from range(min(middle, first + _REACH), max(first - _REACH, -1), -1)


def check_mail(position, date, body):
    expect(corpus.position_of(date) == position, "another mail")
    # Programs join wrapped lines in their own ways, so one word stands for the text.
    word = re.search(" [a-z]{4,} ", _facts(position).prose[:2_000])
    expect(not word or word[0].strip() in body.lower(), "another body")


def _by_content(must, may):
    def remembered(holds):
        of_original = cache(lambda number: holds(_originals()[number]))
        return lambda position: of_original(position % len(_originals()))

    return Match(remembered(must), remembered(may))


def _facts(position):
    return _originals()[position % len(_originals())]


@cache
def _originals():
    return [_read(raw) for raw in corpus.one_pass()]


def _read(raw):
    message = email.message_from_bytes(raw)
    payloads = [cast(bytes, part.get_payload(decode=True) or b"") for part in message.walk()]
    # An inline tag can stand within a word.
    untagged = [
        html.unescape(re.sub(rb"<[^<>]*>", b"", part).decode("latin-1")).encode()
        for part in payloads
        if b"</" in part
    ]
    headers = [
        b"".join(piece for piece, _ in decode_header(value))
        for value in message.values()
        if isinstance(value, str) and re.search(r"=\?.*\?[bqBQ]\?.*\?=", value)
    ]
    plain = message.get_content_type() == "text/plain" and not untagged and payloads[0].isascii()
    header = str(message["From"]).lower()
    return _Facts(
        sender=parseaddr(header)[1],
        sender_header=header,
        prose=f" {' '.join(payloads[0].decode().lower().split())} " if plain else "",
        everything=" ".join(map(_unaccented, [raw, *headers, *payloads, *untagged])),
        has_named_attachment=any(
            part.get_content_disposition() == "attachment" and part.get_filename() for part in message.walk()
        ),
        is_text_alone=message.get_content_maintype() == "text" and not message.get_filename(),
    )


def _unaccented(data):
    """As both of the corpus's usual charsets would have it."""
    if data.isascii():
        return data.decode().lower()
    text = unicodedata.normalize(
        "NFKD", f"{data.decode('latin-1')} {data.decode(errors='ignore')}".casefold()
    )
    return text.encode("ascii", "ignore").decode()
