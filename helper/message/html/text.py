"""Writes the visible content of HTML as compact text."""

from dataclasses import dataclass, field

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line, visible_text
from helper.message.claims import domain_in
from helper.message.html import inline
from helper.message.html.alarm import HiddenText
from helper.message.html.layout import INLINE, Layout
from helper.message.html.lines import MAX_MARKS, Lines, Table
from helper.message.html.visible import Attributes, load, walk
from helper.message.model import NamedLink

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LISTS = frozenset(("ul", "ol", "menu", "dir"))
_PARAGRAPHS = frozenset(("p", "pre", "blockquote", "hr", *_HEADINGS))
_BLOCKS = (_PARAGRAPHS | _LISTS).union(
    "address article aside caption center dd details div dl dt fieldset figcaption figure footer form header "  # noqa: SIM905
    "legend li main nav option section summary table td textarea th tr".split()
)
_BREAKS = _BLOCKS | {"br"}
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
        # One for each open element.
        self._layouts = [INLINE]
        # Whether the next text starts another box, or a superscript.
        self._is_apart = False
        self._is_raised = False

    def text(self, text: str, keeps_lines: bool) -> None:
        words = text.strip(" \t\n\xa0")
        if not (words or keeps_lines or self.lines.pieces or self._links):
            return  # Most text only indents the source.
        if words and not (words.isascii() and words.isprintable()):
            text = visible_text(text, self._warnings)
            words = text.strip()
        if self._links:
            link = self._links[-1]
            link.texts.append(text)
            if words:
                link.is_seen, link.last_text = True, text
        if words:
            self.hidden_text.note_visible(text)
            text = self._typeset(text)
        if keeps_lines:
            self.lines.add_preformatted(text)
        else:
            self.lines.pieces.append(text)

    def hidden(self, node: LexborNode) -> None:
        self.hidden_text.note_hidden(node)

    def tracker(self, node: LexborNode) -> None: ...

    def open(self, tag: str, attributes: Attributes, layout: Layout) -> None:
        parent = self._layouts[-1]
        if tag == "img":
            layout = INLINE
        elif parent.spaces_children:
            layout = replace(layout, is_block=False, is_spaced=True)
        if parent.is_struck or tag in _STRUCK:
            layout = replace(layout, is_struck=True)
        self._layouts.append(layout)
        if layout.is_spaced:
            self._is_apart = True
        if self._links and tag in _BREAKS:
            self._links[-1].texts.append(" ")
        if layout.is_block:
            self.lines.end_line()
        if tag in _BLOCKS:
            self._open_block(tag, attributes)
        elif tag == "br":
            self.lines.line_break()
        elif tag == "a":
            self._links.append(_Link(self._address(attributes), len(self.lines)))
        elif tag == "img":
            self._add_picture(attributes)
        elif tag == "sup":
            self._is_raised = True

    def close(self, tag: str) -> None:
        layout = self._layouts.pop()
        if layout.is_spaced:
            self._is_apart = True
        if tag in _BLOCKS:
            self._close_block(tag)
        elif tag == "a":
            self._close_link(self._links.pop())
        elif tag == "sup":
            self._is_raised = False
        if layout.is_block:
            self.lines.end_line()

    def _close_link(self, link: _Link) -> None:
        if link.is_seen and link.address and not _spells_out(link.last_text, link.address):
            self.lines.add_address(link.address, link.first_line)
        if domain := domain_in("".join(link.texts)):
            self.named_links.append(NamedLink(domain, link.address))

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
        self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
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
        self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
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
