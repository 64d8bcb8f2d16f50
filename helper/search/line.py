"""Fitting text into the one line that a row shows."""

import re
from typing import Final

from helper.api.limits import LIMITS

WIDTH: Final = LIMITS.snippet_chars
# How much source may go into one line, once its white space is squeezed.
REACH: Final = 4 * WIDTH
LONGEST_CUT_WORD: Final = 12

# All that parsing leaves of invisible characters: a flag's tags, and joiners, which beside a space only pad.
_INVISIBLE = re.compile(r"[\U000e0000-\U000e007f]|(?<!\S)[\u200c\u200d]+|[\u200c\u200d](?!\S)")


def head(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    space = line.rfind(" ", max(0, width - LONGEST_CUT_WORD), width)
    return line[: space if space > 0 else width - 1] + "…"


def one_line(text: str) -> str:
    if "  " not in text and text.isprintable():
        return text.strip()
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return " ".join(_INVISIBLE.sub("", line).split())
