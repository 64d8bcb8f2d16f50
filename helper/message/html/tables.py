"""Tells rows of data from tables that only arrange the page."""

from selectolax.lexbor import LexborNode

from helper.message.html.walk import TEXT, walk

_STRUCTURE = frozenset({"table", "ul", "ol", "blockquote", "pre"})
_PARAGRAPHS = frozenset({"p", "div", "h1", "h2", "h3", "h4", "h5", "h6"})
_MOST_PARAGRAPHS = 2
_MOST_CELL_CHARS = 300


def is_data_row(row: LexborNode) -> bool:
    """Whether the row reads as one line: all its cells brief, and two or more with text."""
    cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
    are_brief = len(cells) > 1 and all(map(_is_brief, cells))
    return are_brief and sum(bool(cell.text().strip()) for cell in cells) > 1


def _is_brief(cell: LexborNode) -> bool:
    paragraphs = characters = 0
    for node, tag, is_entering in walk(cell):
        paragraphs += is_entering and tag in _PARAGRAPHS
        if tag == TEXT:
            characters += len((node.text_content or "").strip())
        if tag in _STRUCTURE or paragraphs > _MOST_PARAGRAPHS or characters > _MOST_CELL_CHARS:
            return False
    return True
