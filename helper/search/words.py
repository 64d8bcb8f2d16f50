"""What a word is, for indexed text and for queries alike.

`fold` settles everything outside ASCII, so the index needs only SQLite's `ascii` tokenizer. Its `unicode61`
is slower and has older tables than Python, which make a recent emoji part of the word before it.
"""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from typing import Final

TOKENIZER: Final = "ascii tokenchars '+#'"

# Patterns for folded text, in which each of `+` and `#` stands alone.
SEPARATOR: Final = r"[\x00-\x22\x24-\x2a\x2c-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]"
TOKEN_CHARACTER: Final = "[^" + SEPARATOR[1:]
_TOKEN = re.compile(TOKEN_CHARACTER + "+")

# A token character to SQLite, and punctuation to `fold`.
_ADDRESS_MARK = "§"

_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"  # accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u065f\u0670"  # Arabic vowel signs and the stretching stroke
    "\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef"  # variation selectors
    "\u115f\u1160]"  # invisible Hangul fillers
)
# Scripts that put no spaces between words. Each character is a token, so a word is found as a phrase.
# The two stops are tokens too, or a word would match across the end of a sentence.
_UNSPACED = re.compile(
    "[、。々〆〇\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd"  # Thai, Lao
    "\u1000-\u103f\u1780-\u17d3"  # Burmese, Khmer
    "\u3041-\u309f\u30a1-\u30fa\u30fc-\u312f\u31f0-\u31ff"  # kana, Bopomofo
    "\u1100-\u11ff\uac00-\ud7a3"  # Hangul
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"  # Han
)
# These end a phrase too, except within a number or a time. NFKC would make ASCII separators of them.
_WIDE_STOPS = "，！？；："
_WIDE_STOP = re.compile(f"[{_WIDE_STOPS}]")
_WIDE_STOP_IN_NUMBER = re.compile(r"[，：](?<=\d.)(?=\d)")
# Letters that Unicode doesn't take apart, and apostrophes that it counts as letters.
_RESPELT = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "ħ": "h",
    "ı": "i",
    "æ": "ae",
    "œ": "oe",
    "\u0643": "\u06a9",  # Arabic and Persian keyboards give different kafs
    "\u064a": "\u06cc",  # and yehs.
    "ʼ": "'",
    "ʻ": "'",
}

# The rest of a Hangul syllable or a voiced kana that is written in pieces.
_SYLLABLE_TAIL = re.compile("[\u1160-\u11ff\u3099\u309a\uff9e\uff9f]{0,2}")
# Runs are kept short because normalising takes quadratic time in a row of combining marks.
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f][^a-zA-Z]{0,100}" + _SYLLABLE_TAIL.pattern)


def fold(text: str) -> str:
    """`text` without case, accents or invisible characters, and with its words set apart for TOKENIZER."""
    if not text.isascii():
        # Either way a stop folds to three characters, so offsets hold wherever the text is cut.
        if any(map(text.__contains__, _WIDE_STOPS)):
            text = _WIDE_STOP.sub("、", _WIDE_STOP_IN_NUMBER.sub("   ", text))
        text = _NON_ASCII_RUN.sub(_fold_run, text)
    if "+" in text or "#" in text:
        text = text.replace("+", " + ").replace("#", " # ")
    return text.lower()


def tokens(folded: str) -> list[str]:
    """The tokens that TOKENIZER finds in folded text."""
    return _TOKEN.findall(folded)


def offset_before_folding(text: str, folded_offset: int) -> int:
    """Where in `text` the character at `folded_offset` of `fold(text)` came from. Takes linear time."""
    if text.isascii():
        # All that moves is `+` and `#`, which get a space on each side.
        folded = fold(text[: folded_offset + 1])
        marks = folded.count("+", 0, folded_offset) + folded.count("#", 0, folded_offset)
        return folded_offset - 2 * marks - folded.startswith(("+", "#"), folded_offset)
    start, end = 0, len(text)
    while end - start > 1:
        middle = (start + end) // 2
        if tail := _SYLLABLE_TAIL.match(text, middle):
            middle = tail.end()
        if middle >= end:
            break
        width = len(fold(text[start:middle]))
        if width <= folded_offset:
            start, folded_offset = middle, folded_offset - width
        else:
            end = middle
    return start


@lru_cache(maxsize=16_384)
def address_token(address: str) -> str:
    """One token for this whole address, which no text and no prefix of a word can imitate."""
    digest = blake2b(address.lower().encode(errors="surrogatepass"), digest_size=8)
    return _ADDRESS_MARK + digest.hexdigest()


def _fold_run(run: re.Match[str]) -> str:
    # NFKC would spell a trade mark as letters, joined to the name before it.
    text = run[0].replace("™", " ").replace("℠", " ")
    return unicodedata.normalize("NFKC", text).translate(_FOLDED_CHARACTERS)


def _fold_character(character: str) -> str:
    caseless = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(map(_spell, unicodedata.normalize("NFC", _IGNORED.sub("", caseless))))


def _spell(character: str) -> str:
    if character.isascii() or character in _RESPELT:
        return _RESPELT.get(character, character)
    if _UNSPACED.match(character):
        return f" {character} "
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    return character if category[0] in "LMN" else " "


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met, up to a bound."""

    def __missing__(self, code: int) -> str:
        if len(self) >= 50_000:
            self.clear()
        folded = self[code] = _fold_character(chr(code))
        return folded


_FOLDED_CHARACTERS = _FoldedCharacters()
