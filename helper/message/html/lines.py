"""Collects text into lines, with quote marks, list markers and table rows."""

import re
from dataclasses import dataclass, field
from typing import Final

# Marks are repeated on every line, so their depth is capped.
MAX_MARKS: Final = 10
# Longer cells are columns of a layout.
MAX_CELL_CHARS: Final = 400
_MOST_SPANNED: Final = 20

# Preformatted spaces pass for these controls, which visible text never holds, while others are squeezed.
_KEEP_SPACES: Final = str.maketrans(" \xa0\t", "\0\0\1")
_RESTORE_SPACES: Final = str.maketrans("\0\1", " \t")
# Editors indent with no-break spaces, of which every other may be a plain one.
_INDENT: Final = re.compile(r"[ \t\n]*+(\xa0(?: ?\xa0){1,100} ?|\xa0 )")


@dataclass(slots=True)
class Table:
    is_layout: bool
    has_header: bool = False
    holds_table: bool = False
    # The width of the last row that named every column.
    columns: int = 0
    # Where each cell of the current row starts, as an index of lines.
    cell_starts: list[int] = field(default_factory=list)
    # By position in that row, the `colspan` of each cell that has one.
    spans: dict[int, int] = field(default_factory=dict)
    # By line, the first rows' cells, if none has a first one: headings, or else a layout with a gutter.
    cornered: dict[int, list[str]] = field(default_factory=dict)
    cornered_width: int = 0

    @property
    def is_data(self) -> bool:
        return not self.is_layout and not self.holds_table


def _joined(cells: list[str]) -> str:
    return " | ".join(cells).strip()


def _spread(cells: list[str], spans: dict[int, int]) -> list[str]:
    """With an empty cell for each column that the one before it spans."""
    spread = cells[:1]
    for before, cell in enumerate(cells[1:]):
        spread += [""] * (min(spans.get(before, 1), _MOST_SPANNED) - 1) + [cell]
    return spread


class Lines:
    def __init__(self) -> None:
        # Each line's quote depth, whether a blank line precedes it, and its text.
        self.ended: list[tuple[int, bool, str]] = []
        self._wants_gap = False
        self.pieces: list[str] = []
        self._keeps_spaces = False
        self.quote_depth = 0
        # Goes before the next line that has text.
        self.marker = ""

    def end_line(self, *, gap: bool = False) -> bool:
        """Ends the current line, and says whether it had any text."""
        text = ""
        if self.pieces:
            source = "".join(self.pieces)
            self.pieces.clear()
            text = " ".join(source.split())
            if self._keeps_spaces:
                text, self._keeps_spaces = text.translate(_RESTORE_SPACES).rstrip(), False
            elif text and not self.marker and (indent := "\xa0" in source and _INDENT.match(source)):
                text = " " * len(indent[1]) + text
        if text:
            self.ended.append((self.quote_depth, self._wants_gap, self.marker + text))
            self.marker, self._wants_gap = "", gap
        elif gap:
            self._wants_gap = True
        return bool(text)

    def line_break(self) -> None:
        if not self.end_line():
            self._wants_gap = True

    def add_preformatted(self, text: str) -> None:
        for index, line in enumerate(text.split("\n")):
            if index:
                self.line_break()
            self.pieces.append(line.translate(_KEEP_SPACES))
            self._keeps_spaces = True

    def add_address(self, address: str, first_line: int) -> None:
        """Puts a link's address after its text, which began at `first_line` and may have ended its line."""
        if len(self.ended) > first_line and not "".join(self.pieces).translate(_RESTORE_SPACES).strip():
            depth, gap, text = self.ended[-1]
            if len(text) <= MAX_CELL_CHARS:
                self.ended[-1] = depth, gap, f"{text} <{address}>"
                return
        self.pieces.append(f" <{address}>")

    def end_row(self, table: Table) -> None:
        """Joins the row's cells into one line if they read as data. Otherwise they stay one below another."""
        starts, spans = table.cell_starts, table.spans
        table.cell_starts, table.spans = [], {}
        if len(starts) < 2 or starts[0] == len(self.ended):
            return
        bounds = list(zip(starts, [*starts[1:], len(self.ended)], strict=True))
        most_lines = 4 if table.has_header and table.is_data else 1
        if any(end - start > most_lines for start, end in bounds):
            return
        cells = [" ".join([line[2].lstrip() for line in self.ended[start:end]]) for start, end in bounds]
        if max(map(len, cells)) > MAX_CELL_CHARS:
            return
        cells = self._in_columns(table, cells, spans, starts[0])
        depth, gap, _ = self.ended[starts[0]]
        self.ended[starts[0] :] = [(depth, gap and len(cells) == 1, _joined(cells))]

    def _in_columns(self, table: Table, cells: list[str], spans: dict[int, int], line: int) -> list[str]:
        """A row's cells. Empty ones stay where they keep a value under its heading."""
        width = len(cells) + sum(spans.values()) - len(spans)
        if table.cornered_width == width and cells[0]:
            for earlier, row in table.cornered.items():
                self.ended[earlier] = (*self.ended[earlier][:2], _joined(row))
            table.columns, table.cornered, table.cornered_width = width, {}, 0
        if table.is_data and (table.has_header or table.columns == width):
            return _spread(cells, spans)
        is_first = not (table.columns or table.cornered)
        if all(cells):
            table.columns = width
        elif table.is_data and (table.cornered_width == width or (is_first and width > 2 and all(cells[1:]))):
            table.cornered[line], table.cornered_width = _spread(cells, spans), width
        return [cell for cell in cells if cell]

    def render(self) -> str:
        self.end_line()
        rendered: list[str] = []
        previous_depth = 0
        for depth, gap, text in self.ended:
            if gap and rendered:
                rendered.append(("> " * min(depth, previous_depth, MAX_MARKS)).rstrip())
            rendered.append("> " * min(depth, MAX_MARKS) + text if depth else text)
            previous_depth = depth
        return "\n".join(rendered)
