"""Collects running text into lines, with the marks of the quotes and lists around it."""

from typing import Final

# Past this, deeper quotes and lists add no marks, which would multiply the text's size.
_MAX_MARKS: Final = 10


class Lines:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._pieces: list[str] = []
        # For each open quote, item or heading: the mark for its next line, and for those after.
        self._marks: list[tuple[str, str]] = []
        self._gap: str | None = None

    def write(self, text: str) -> None:
        self._pieces.append(text)

    def end_line(self, *, keep_spaces: bool = False) -> bool:
        """Ends the line, and says whether it had text."""
        if not self._pieces:
            return False
        text = "".join(self._pieces)
        self._pieces.clear()
        text = text.rstrip() if keep_spaces else " ".join(text.split())
        if not text:
            return False
        if self._gap is not None and self._lines:
            self._lines.append(self._gap)
        self._gap = None
        marks = self._marks[:_MAX_MARKS]
        self._lines.append("".join(first for first, _ in marks) + text)
        self._marks[:_MAX_MARKS] = [(rest, rest) for _, rest in marks]
        return True

    def end_paragraph(self) -> None:
        self.end_line()
        gap = "".join(rest for _, rest in self._marks[:_MAX_MARKS]).rstrip()
        if self._gap is None or len(gap) < len(self._gap):
            self._gap = gap

    def indent(self, first: str, rest: str) -> None:
        self.end_line()
        self._marks.append((first, rest))

    def outdent(self) -> None:
        self.end_line()
        self._marks.pop()

    def text(self) -> str:
        self.end_line()
        return "\n".join(self._lines)
