"""Encoded header text (RFC 2047 and 2231) that the library gets wrong.

It decodes each piece alone, though senders cut in the middle of a character, and it skips a word that
touches other text or lacks its padding. This is slower, and is for values that came out garbled.
"""

import binascii
import re
from itertools import groupby
from urllib.parse import unquote_to_bytes

from helper.message.charsets import decode_text

# A few question marks may be left unescaped. With no cap, each unclosed word would be searched to the end.
_WORD = re.compile(
    r"=\?([\w.-]{1,40})(?:\*[\w-]{1,40})?\?([bq])\?([^?]*+(?:\?(?!=)[^?]*+){0,9})\?=",
    re.IGNORECASE | re.ASCII,
)
_ADJACENT_WORDS = re.compile(rf"{_WORD.pattern}(?:\s*+{_WORD.pattern})*", _WORD.flags)
_NAME_SECTION = re.compile(
    r"""[;\s](?:file)?name\*([0-9]{1,3})(\*?)=(?:"([^"]*+)"|([^;\s]*+))""", re.IGNORECASE
)
# ISO-2022 pieces each end by shifting to ASCII, and a shift straight after another is an error.
_IDLE_SHIFT = re.compile(rb"\x1b\([BJ](?=\x1b)")


def is_garbled(value: str) -> bool:
    return "\ufffd" in value or "=?" in value


def mask_words(head: bytes) -> bytes:
    """Keeps the library from decoding encoded words."""
    return head.replace(b"=?", b"=\1")


def unmask_words(value: str) -> str:
    return value.replace("=\1", "=?")


def decode_words(written: str) -> str:
    """The text with its encoded words decoded. Those that can't be stay as written."""
    return _ADJACENT_WORDS.sub(_decode_adjacent, written)


def blank_words(written: str) -> str:
    """Of equal length, with letters in place of its encoded words."""
    return _WORD.sub(lambda word: "x" * len(word[0]), written)


def continued_name(header: str) -> str:
    """The file name in a header's `filename*0*=`, `filename*1*=` and so on, or "" if it has none."""
    sections = {
        int(number): unquote_to_bytes(quoted or bare) if is_encoded else (quoted or bare).encode()
        for number, is_encoded, quoted, bare in _NAME_SECTION.findall(header)
    }
    charset, *rest = b"".join(sections[number] for number in sorted(sections)).split(b"'", 2)
    return (len(rest) == 2 and _decode(rest[1], charset.decode("latin-1"))) or ""


def _decode_adjacent(run: re.Match[str]) -> str:
    texts = []
    for charset, group in groupby(_WORD.finditer(run[0]), lambda word: word[1].lower()):
        words = list(group)
        try:
            text = _decode(b"".join(map(_content, words)), charset)
        except binascii.Error:
            text = None
        texts.append(run[0][words[0].start() : words[-1].end()] if text is None else text)
    return "".join(texts)


def _content(word: re.Match[str]) -> bytes:
    encoded = word[3].encode()
    return binascii.a2b_qp(encoded, header=True) if word[2] in "qQ" else binascii.a2b_base64(encoded + b"==")


def _decode(content: bytes, charset: str) -> str | None:
    text, is_known = decode_text(_IDLE_SHIFT.sub(b"", content), f"charset={charset}")
    return text if is_known else None
