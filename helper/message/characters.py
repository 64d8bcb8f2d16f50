"""Removes the characters that a person can't see."""

import re

from helper.message import notices

_ASCII_CONTROLS = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_LONE_RETURN = re.compile("\r(?!\n)")
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufff9-\ufffb\ufffe\uffff"
_ZERO_WIDTH = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0"
    "\U0001d173-\U0001d17a"
)
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_TAGS = "\U000e0000-\U000e007f"
_INVISIBLE = f"[{_CONTROLS}{_ZERO_WIDTH}{_SELECTORS}{_TAGS}]"
# `re` skips ahead to a leading set, but not to one with a `+`.
_INVISIBLE_RUN = re.compile(f"{_INVISIBLE}{_INVISIBLE}*")

# Emoji, Persian and Indic spelling and Han variants need one selector, one joiner, or both.
_SHAPING = re.compile(f"[{_SELECTORS}]?[\u200c\u200d]?")
_BLACK_FLAG = "\U0001f3f4"
_REGION_TAGS = re.compile("\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f")

# Newsletters pad with a few zero-width characters at a time; a message takes more, or other kinds.
_CARRIER = re.compile(f"[{_TAGS}\u202d\u202e]|[{_SELECTORS}]{{3}}|[{_ZERO_WIDTH}]{{16}}")
# iOS and macOS copy a phone number inside a left-to-right override, which can't reorder such characters.
_IDLE_OVERRIDE = re.compile("\u202d[ -~\xa0\u2010-\u2015]{1,100}\u202c")
_SPLIT_WORDS_TO_WARN = 3


def visible_text(text: str, warnings: list[str]) -> str:
    """`text` with `\\n` line ends, and without controls or invisible characters."""
    if "\r" in text:
        # One character is replaced three times as fast as two.
        text = text.replace("\r\n", "\n") if _LONE_RETURN.search(text) else text.replace("\r", "")
    if text.isascii() and len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text):
        return text
    for line_break in _LINE_BREAKS:
        text = text.replace(line_break, "\n")
    return _without_invisible(text, warnings)


def single_line(text: str, warnings: list[str]) -> str:
    """`text` as one visible line, with single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = visible_text(text, warnings)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


def _without_invisible(text: str, warnings: list[str]) -> str:
    split_words = 0
    carries_text = False

    def keep_if_shaping(match: re.Match[str]) -> str:
        nonlocal split_words, carries_text
        run, start, end = match[0], match.start(), match.end()
        before, after = text[start - 1 : start], text[end : end + 1]
        if _shapes_neighbours(run, before, after):
            return run
        neighbours = before + after
        split_words += (
            len(neighbours) == 2 and neighbours.isascii() and neighbours.isalpha() and run[0] > "\xff"
        )
        if not carries_text and _CARRIER.search(run):
            carries_text = not _IDLE_OVERRIDE.match(text, end - 1) or _CARRIER.search(run[:-1]) is not None
        return ""

    visible = _INVISIBLE_RUN.sub(keep_if_shaping, text)
    if carries_text or split_words >= _SPLIT_WORDS_TO_WARN:
        warnings.append(notices.INVISIBLE_CHARACTERS)
    return visible


def _shapes_neighbours(run: str, before: str, after: str) -> bool:
    if before == _BLACK_FLAG and _REGION_TAGS.fullmatch(run):
        return True
    is_keycap = after == "\u20e3"
    follows_script = not before.isascii() and not before.isspace()
    return (follows_script or is_keycap) and _SHAPING.fullmatch(run) is not None
