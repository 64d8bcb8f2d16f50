"""Writes an HTML tree as compact text."""

import re
from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborNode

from helper.message.characters import single_line, visible_text
from helper.message.html.lines import Lines
from helper.message.html.tables import is_data_row
from helper.message.html.walk import TEXT, walk

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_PARAGRAPHS = frozenset({"p", "blockquote", "pre", "hr", "dl", *_HEADINGS})
_BLOCKS = _PARAGRAPHS | {
    *("address", "article", "aside", "caption", "center", "dd", "details", "div", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "legend", "li", "main", "nav", "ol", "option"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
_UNUSABLE_ADDRESS = re.compile(r"#|(?:javascript|vbscript|data|cid):", re.IGNORECASE)
_LIST_START = re.compile(r"\d{1,9}")
_LONGEST_REPEATED_ADDRESS = 200


def render(body: LexborNode, warnings: list[str]) -> str:
    writer = _Writer(warnings)
    for node, tag, is_entering in walk(body):
        if tag == TEXT:
            writer.write(node.text_content or "")
        elif is_entering:
            writer.enter(node, tag)
        else:
            writer.leave(node, tag)
    return writer.lines.text()


class _Writer:
    def __init__(self, warnings: list[str]) -> None:
        self.lines = Lines()
        self._warnings = warnings
        self._list_numbers: list[Iterator[int] | None] = [None]
        self._link_label: list[str] = []
        self._last_address = ""
        self._open_pres = 0
        self._data_row_id: int | None = None
        self._cells_written = 0

    def write(self, text: str) -> None:
        text = visible_text(text, self._warnings)
        self._link_label.append(text)
        if self._open_pres:
            *ended, text = text.split("\n")
            for line in ended:
                self.lines.write(line)
                self._line_break()
        self.lines.write(text)

    def enter(self, node: LexborNode, tag: str) -> None:
        if tag == "a":
            self._link_label.clear()
        elif tag == "img":
            self.write(f" {node.attrs.sget('alt')} ")
        elif tag == "input" and node.attrs.sget("type").lower() in ("submit", "button"):
            self.write(f" {node.attrs.sget('value')} ")
        elif self._data_row_id is not None:
            if tag in ("td", "th"):
                self.lines.write(" | " if self._cells_written else "")
                self._cells_written += 1
            elif tag in _BLOCKS or tag == "br":
                self.lines.write(" ")
        elif tag == "br":
            self._line_break()
        elif tag in _BLOCKS:
            self._separate(tag)
            self._enter_block(node, tag)

    def leave(self, node: LexborNode, tag: str) -> None:
        if tag == "a":
            self._write_address(node.attrs.sget("href"))
        elif self._data_row_id not in (None, node.mem_id):
            self.lines.write(" " if tag in _BLOCKS else "")
        elif tag in _BLOCKS:
            self._leave_block(tag)
            self._separate(tag)

    def _enter_block(self, node: LexborNode, tag: str) -> None:
        if tag in _HEADINGS:
            self.lines.indent(_HEADINGS[tag], "")
        elif tag == "blockquote":
            self.lines.indent("> ", "> ")
        elif tag == "li":
            numbers = self._list_numbers[-1]
            self.lines.indent(f"{next(numbers)}. " if numbers else "- ", "  ")
        elif tag in ("ul", "ol"):
            start = _LIST_START.match(node.attrs.sget("start"))
            self._list_numbers.append(count(int(start[0]) if start else 1) if tag == "ol" else None)
        elif tag == "pre":
            self._open_pres += 1
        elif tag == "tr" and is_data_row(node):
            self._data_row_id, self._cells_written = node.mem_id, 0

    def _leave_block(self, tag: str) -> None:
        if tag in _HEADINGS or tag in ("blockquote", "li"):
            self.lines.outdent()
        elif tag in ("ul", "ol"):
            self._list_numbers.pop()
        elif tag == "pre":
            self.lines.end_line(keep_spaces=True)
            self._open_pres -= 1
        elif tag == "tr":
            self._data_row_id = None

    def _separate(self, tag: str) -> None:
        if tag in _PARAGRAPHS:
            self.lines.end_paragraph()
        else:
            self.lines.end_line()

    def _line_break(self) -> None:
        if not self.lines.end_line(keep_spaces=self._open_pres > 0):
            self.lines.end_paragraph()

    def _write_address(self, href: str) -> None:
        # Browsers drop line ends and tabs from an address, and encode its spaces.
        address = single_line(re.sub(r"[\t\r\n]", "", href), self._warnings).replace(" ", "%20")
        label = "".join(self._link_label).strip()
        self._link_label.clear()
        if not address or _UNUSABLE_ADDRESS.match(address):
            return
        # An unclosed link is reopened in every later block; its address would multiply the text's size.
        if address == self._last_address and (not label or len(address) > _LONGEST_REPEATED_ADDRESS):
            return
        self._last_address = address
        if label not in (address, address.removeprefix("mailto:"), address.removesuffix("/")):
            self.lines.write(f" ({address})")
