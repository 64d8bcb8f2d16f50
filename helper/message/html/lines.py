"""Collects text into lines, with quote marks, list markers and table rows."""

from dataclasses import dataclass, field
from typing import Final

# Marks are repeated on every line, so their depth is capped.
MAX_MARKS: Final = 10
# Longer cells are columns of a layout.
MAX_CELL_CHARS: Final = 400


@dataclass(slots=True)
class Table:
    is_layout: bool
    has_header: bool = False
    holds_table: bool = False
    # The width of the last row that had no empty cell.
    columns: int = 0
    # Where each cell of the current row starts, as an index of lines.
    cell_starts: list[int] = field(default_factory=list)


class Lines:
    def __init__(self) -> None:
        # Each line's quote depth, whether a blank line precedes it, and its text.
        self.ended: list[tuple[int, bool, str]] = []
        self._wants_gap = False
        self.pieces: list[str] = []
        self.quote_depth = 0
        # Goes before the next line that has text.
        self.marker = ""

    def end_line(self, *, gap: bool = False) -> bool:
        """Ends the current line, and says whether it had any text."""
        text = ""
        if self.pieces:
            text = " ".join("".join(self.pieces).split())
            self.pieces.clear()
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
            if not self.pieces and not self.marker and line.strip():
                self.marker = line[: len(line) - len(line.lstrip())]
            self.pieces.append(line)

    def add_address(self, address: str, first_line: int) -> None:
        """Puts a link's address after its text, which began at `first_line` and may have ended its line."""
        if len(self.ended) > first_line and not "".join(self.pieces).strip():
            depth, gap, text = self.ended[-1]
            if len(text) <= MAX_CELL_CHARS:
                self.ended[-1] = depth, gap, f"{text} <{address}>"
                return
        self.pieces.append(f" <{address}>")

    def end_row(self, table: Table) -> None:
        """Joins the row's cells into one line if they read as data. Otherwise they stay one below another."""
        starts, table.cell_starts = table.cell_starts, []
        if len(starts) < 2 or starts[0] == len(self.ended):
            return
        spans = list(zip(starts, [*starts[1:], len(self.ended)], strict=True))
        is_data = not table.is_layout and not table.holds_table
        if any(end - start > (4 if is_data and table.has_header else 1) for start, end in spans):
            return
        cells = [" ".join(line[2] for line in self.ended[start:end]) for start, end in spans]
        if max(map(len, cells)) > MAX_CELL_CHARS:
            return
        if all(cells):
            table.columns = len(cells)
        elif not (is_data and (table.has_header or table.columns == len(cells))):
            cells = [cell for cell in cells if cell]
        depth, gap, _ = self.ended[starts[0]]
        self.ended[starts[0] :] = [(depth, gap and len(cells) == 1, " | ".join(cells).strip())]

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
