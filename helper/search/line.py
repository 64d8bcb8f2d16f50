"""Fitting text into the one line that a row shows."""

import re
from typing import Final

from helper.api.limits import LIMITS

WIDTH: Final = LIMITS.snippet_chars
# How much source may go into one line, once its white space is squeezed.
REACH: Final = 4 * WIDTH
LONGEST_CUT_WORD: Final = 12

# Joiners shape Persian and emoji, but beside a space they only pad a newsletter's preview.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    r"\ufeff\U000e0000-\U000e007f]|(?<!\S)[\u200c\u200d]+|[\u200c\u200d](?!\S)"
)


def head(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    space = line.rfind(" ", max(0, width - LONGEST_CUT_WORD), width)
    return line[: space if space > 0 else width - 1] + "…"


def one_line(text: str) -> str:
    line = " ".join(text.split())
    if line.isprintable() and "\u034f" not in line:
        return line
    return " ".join(_INVISIBLE.sub("", line).split())
