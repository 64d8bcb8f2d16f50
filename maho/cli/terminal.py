"""Showing untrusted text in a terminal."""

import unicodedata
from collections.abc import Iterable, Sequence


def inert(text: str) -> str:
    """Without the escapes and direction marks that could rewrite the screen."""
    return "".join(
        c if c == "\n" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else "\ufffd" for c in text
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(inert(str(cell))) for cell in row))
    console = Console()
    # In a pipe, a row stays one line.
    (console if console.is_terminal else Console(width=10_000)).print(table)
