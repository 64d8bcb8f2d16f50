"""Showing untrusted text in a terminal."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence


def inert(text: str) -> str:
    """Without the escapes and direction marks that could rewrite the screen."""
    return "".join(
        c if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else "\ufffd"
        for c in text.replace("\r\n", "\n")
    )


def one_line(text: str) -> str:
    """Inert, and unable to pass for another row or field."""
    return " ".join(inert(text).expandtabs(1).splitlines())


def note(text: str) -> None:
    """A remark, which stays out of a pipe."""
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A line a row. Importing rich's tables would take longer than a whole search."""
    lines = [headings, *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
