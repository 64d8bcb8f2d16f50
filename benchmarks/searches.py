"""Queries of every shape, each with the mail that it should find."""

from collections.abc import Callable

from benchmarks import corpus
from benchmarks.truth import EVERY, UNKNOWN, Match, Truth, exactly, holding, sent_by, with_attachment

COMMON_WORDS = ["the", "to", "and", "of", "is", "in", "that", "it", "for", "you"]
_UNREAD, _STARRED = exactly(corpus.is_unread), exactly(corpus.is_starred)

Query = tuple[str, Match]
Draw = Callable[[], Query]


def queries(truth: Truth) -> dict[str, Draw]:
    def word() -> Query:
        text = truth.words()
        return text, holding(text)

    def common() -> Query:
        text = truth.random.choice(COMMON_WORDS)
        return text, holding(text)

    def phrase() -> Query:
        text = truth.words(2)
        return f'"{text}"', holding(text)

    def prefix() -> Query:
        text = truth.words()[:4]
        return f"{text}*", holding(text, prefix=True)

    def sender() -> Query:
        address = truth.sender()
        return f"from:{address}", sent_by(address)

    def before() -> Query:
        day = corpus.date_of(truth.position()).replace(hour=0, minute=0)
        end = corpus.position_of(day)
        return f"before:{day:%Y-%m-%d}", exactly(lambda position: position < end)

    def either() -> Query:
        (first, one), (second, other) = word(), word()
        return f"{first} OR {second}", one | other

    def both(draw_first: Draw, draw_second: Draw) -> Draw:
        def draw() -> Query:
            (first, one), (second, other) = draw_first(), draw_second()
            return f"{first} {second}", one & other

        return draw

    def without(draw_term: Draw) -> Draw:
        def draw() -> Query:
            text, match = draw_term()
            return f"-{text}", ~match

        return draw

    def fixed(text: str, match: Match) -> Draw:
        return lambda: (text, match)

    return {
        "a word": word,
        "a very common word": common,
        "two words": both(word, word),
        "a word and a very common one": both(word, common),
        "either of two words": either,
        "a phrase": phrase,
        "a prefix": prefix,
        "a sender": sender,
        "a sender and a word": both(sender, word),
        "a word before a date": both(word, before),
        "a word but not another": both(word, without(word)),
        "a negation alone": without(word),
        "a very common word's negation": without(common),
        "a word with filters": both(word, fixed("is:unread in:inbox -is:bulk", _UNREAD & UNKNOWN)),
        "a starred word": both(word, fixed("is:starred", _STARRED)),
        "unread mail": fixed("is:unread", _UNREAD),
        "starred mail": fixed("is:starred", _STARRED),
        # The mailbox has no mail of its owner's.
        "unanswered mail": fixed("is:unanswered", EVERY),
        "attachments": fixed("has:attachment", with_attachment()),
        "large mail": fixed("larger:1M", ~EVERY),
    }
