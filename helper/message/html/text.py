"""Writes the visible content of HTML as compact text."""

from dataclasses import dataclass, field
from functools import cache

from selectolax.lexbor import LexborNode

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line, visible_text
from helper.message.claims import domain_in
from helper.message.html import inline
from helper.message.html.alarm import HiddenText
from helper.message.html.layout import Layout, layout_of
from helper.message.html.lines import MAX_MARKS, Lines, Table
from helper.message.html.pictures import is_tracking_pixel
from helper.message.html.visible import Attributes, load, walk
from helper.message.model import NamedLink

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LISTS = frozenset(("ul", "ol", "menu", "dir"))
_PARAGRAPHS = frozenset(("p", "pre", "blockquote", "hr", *_HEADINGS))
_BLOCKS = (_PARAGRAPHS | _LISTS).union(
    "address article aside caption center dd details div dl dt fieldset figcaption figure footer form header "  # noqa: SIM905
    "legend li main nav option section summary table td textarea th tr".split()
)
_NOT_AN_ADDRESS = ("#", "javascript:", "vbscript:", "data:", "cid:")
_STRUCK = frozenset(("del", "s", "strike"))


def html_to_text(html: str, warnings: list[str], named_links: list[NamedLink] | None = None) -> str:
    writer = _Writer(warnings)
    walk(load(html, warnings), writer)
    if named_links is not None:
        named_links += writer.named_links
    text = writer.lines.render()
    if writer.hidden_text.says_more_than(text):
        warnings.append(notices.HIDDEN_TEXT)
    return text


@dataclass(slots=True)
class _Link:
    address: str
    first_line: int
    is_seen: bool = False
    last_text: str = ""
    texts: list[str] = field(default_factory=list)


class _Writer:
    def __init__(self, warnings: list[str]) -> None:
        self.lines = Lines()
        self.named_links: list[NamedLink] = []
        self._warnings = warnings
        self._tables: list[Table] = []
        self._links: list[_Link] = []
        # The next number of each open list; None for bullets.
        self._lists: list[int | None] = []
        self.hidden_text = HiddenText()
        self._layout_of = cache(layout_of)
        # One for each open element.
        self._layouts = [Layout()]
        # Whether the next text starts another box, or a superscript.
        self._is_apart = False
        self._is_raised = False

    def text(self, text: str, keeps_lines: bool) -> None:
        if not (text.isascii() and text.isprintable()):
            text = visible_text(text, self._warnings)
        has_words = bool(text) and not text.isspace()
        written = self._typeset(text) if has_words else text
        if keeps_lines:
            self.lines.add_preformatted(written)
        else:
            self.lines.pieces.append(written)
        if self._links:
            self._links[-1].texts.append(text)
        if has_words:
            self.hidden_text.note_visible(text)
            if self._links:
                self._links[-1].is_seen = True
                self._links[-1].last_text = text

    def hidden(self, node: LexborNode) -> None:
        self.hidden_text.note_hidden(node)

    def open(self, tag: str, attributes: Attributes) -> None:
        layout = self._enter_layout(tag, attributes.get("style") or "")
        if self._links and (tag in _BLOCKS or tag == "br"):
            self._links[-1].texts.append(" ")
        if layout.is_block:
            self.lines.end_line()
        if tag in _BLOCKS:
            self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
            self._open_block(tag, attributes)
        elif tag == "br":
            self.lines.line_break()
        elif tag == "a":
            self._links.append(_Link(self._address(attributes), len(self.lines)))
        elif tag == "img" and not is_tracking_pixel(attributes):
            self._add_picture(attributes)

    def close(self, tag: str) -> None:
        layout = self._layouts.pop()
        self._is_apart |= layout.is_spaced
        self._is_raised &= tag != "sup"
        if tag in _BLOCKS:
            self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
            self._close_block(tag)
        elif tag == "a":
            link = self._links.pop()
            if link.is_seen and link.address and not _spells_out(link.last_text, link.address):
                self.lines.add_address(link.address, link.first_line)
            if domain := domain_in("".join(link.texts)):
                self.named_links.append(NamedLink(domain, link.address))
        if layout.is_block:
            self.lines.end_line()

    def _enter_layout(self, tag: str, style: str) -> Layout:
        parent, layout = self._layouts[-1], self._layout_of(style)
        if tag == "img":
            layout = Layout()
        elif parent.spaces_children:
            layout = layout._replace(is_block=False, is_spaced=True)
        if parent.is_struck or tag in _STRUCK:
            layout = layout._replace(is_struck=True)
        self._layouts.append(layout)
        self._is_apart |= layout.is_spaced
        self._is_raised |= tag == "sup"
        return layout

    def _typeset(self, text: str) -> str:
        pieces, joint = self.lines.pieces, ""
        if pieces and self._is_raised:
            joint = inline.raising_mark("".join(pieces[-3:]), text)
        if pieces and self._is_apart and not joint:
            joint = inline.gap_between(pieces[-1].strip(), text)
        if joint:
            pieces.append(joint)
        self._is_apart = self._is_raised = False
        return inline.struck(text) if self._layouts[-1].is_struck else text

    def _open_block(self, tag: str, attributes: Attributes) -> None:
        if tag in ("td", "th") and self._tables:
            self._tables[-1].cell_starts.append(len(self.lines))
            self._tables[-1].has_header |= tag == "th"
        elif tag == "table":
            if self._tables:
                self._tables[-1].holds_table = True
            self._tables.append(Table(is_layout=attributes.get("role") in ("presentation", "none")))
        elif tag in _HEADINGS:
            self.lines.marker = _HEADINGS[tag]
        elif tag == "blockquote":
            self.lines.quote_depth += 1
        elif tag in _LISTS:
            start = attributes.get("start") or ""
            first = int(start) if start.isdecimal() and len(start) < 10 else 1
            self._lists.append(first if tag == "ol" else None)
        elif tag == "li":
            number = self._lists[-1] if self._lists else None
            indent = "  " * min(len(self._lists) - 1, MAX_MARKS)
            self.lines.marker = f"{indent}- " if number is None else f"{indent}{number}. "
            if number is not None:
                self._lists[-1] = number + 1

    def _close_block(self, tag: str) -> None:
        if tag == "tr" and self._tables:
            self.lines.end_row(self._tables[-1])
        elif tag == "table":
            self._tables.pop()
        elif tag == "blockquote":
            self.lines.quote_depth -= 1
        elif tag in _LISTS:
            self._lists.pop()
        elif tag == "li" or tag in _HEADINGS:
            self.lines.marker = ""

    def _address(self, attributes: Attributes) -> str:
        # Browsers ignore line breaks and tabs inside an address.
        address = (attributes.get("href") or "").replace("\n", "").replace("\t", "")
        address = single_line(address, self._warnings)
        return "" if address.lower().startswith(_NOT_AN_ADDRESS) else address

    def _add_picture(self, attributes: Attributes) -> None:
        if self._links:
            self._links[-1].is_seen = True
        if alt := single_line(attributes.get("alt") or "", self._warnings):
            self.lines.pieces.append(f" [{alt[: LIMITS.alt_chars]}] ")


def _spells_out(text: str, address: str) -> bool:
    return text.strip() in (address, address.removesuffix("/"), address.removeprefix("mailto:"))
