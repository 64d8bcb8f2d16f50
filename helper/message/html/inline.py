"""Keeps what a line's typography says: gaps between boxes, raised figures and struck words."""

import re

# Ordinals and trade marks read well unraised; figures would run into the number or word before them.
_EXPONENT = re.compile(r"[-+\u2212]?\d|[nx]$")
_WHOLE_PRICE = re.compile(r"[$€£]\s?\d[\d,]*$")
_CENTS = re.compile(r"\d\d\s*")


def gap_between(before: str, text: str) -> str:
    """The space between two boxes, unless punctuation clings to one or they spell a code out."""
    is_spelt_out = len(before) == len(text) == 1
    return "" if is_spelt_out or before.endswith(("(", "[")) or text[0] in ".,;:!?)]" else " "


def raising_mark(before: str, text: str) -> str:
    """What goes between a line so far and its superscript."""
    if not before[-1:].isalnum() or not _EXPONENT.match(text):
        return ""
    return "." if _CENTS.fullmatch(text) and _WHOLE_PRICE.search(before[-20:]) else "^"


def struck(text: str) -> str:
    words = text.strip()
    return text.replace(words, f"~~{words}~~", 1)
