"""Writes the visible content of HTML as compact text."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line, visible_text
from helper.message.claims import domain_in
from helper.message.html import inline
from helper.message.html.alarm import HiddenText
from helper.message.html.css import number_in
from helper.message.html.layout import Layout
from helper.message.html.lines import MAX_MARKS, Lines, Table
from helper.message.html.lists import Numbering
from helper.message.html.look import Look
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
        self._lists: list[Numbering] = []
        self.hidden_text = HiddenText()
        # Whether the next text starts another box, or a superscript.
        self._is_apart = False
        self._is_raised = False

    def text(self, text: str, look: Look) -> None:
        words = text.strip(" \t\n\xa0")
        if not (words or self.lines.pieces or look.keeps_lines or self._links or "\xa0" in text):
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
            if self.hidden_text.is_opening:
                self.hidden_text.note_opening(text)
            if self._is_apart or self._is_raised:
                self._join(text)
            if look.is_struck:
                text = inline.struck(text)
        if look.keeps_lines:
            self.lines.add_preformatted(text)
        else:
            self.lines.pieces.append(text)

    def hidden(self, node: LexborNode) -> None:
        self.hidden_text.note_hidden(node)

    def tracker(self, node: LexborNode) -> None: ...

    def edge(self, layout: Layout) -> None:
        self._is_apart |= layout.is_spaced
        if layout.is_block:
            self.lines.end_line()

    def open(self, tag: str, attributes: Attributes) -> bool:
        if tag in _BLOCKS or tag == "br":
            if self._links:
                self._links[-1].texts.append(" ")
            if tag == "br":
                self.lines.line_break()
                return False
            self._open_block(tag, attributes)
        elif tag == "a":
            self._links.append(_Link(self._address(attributes), len(self.lines.ended)))
        elif tag == "sup":
            self._is_raised = True
        else:
            if tag == "img":
                self._add_picture(attributes)
            return False
        return True

    def close(self, tag: str) -> None:
        if tag == "a":
            self._close_link(self._links.pop())
            return
        if tag == "sup":
            self._is_raised = False
            return
        if self.lines.pieces or tag in _PARAGRAPHS:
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

    def _close_link(self, link: _Link) -> None:
        if link.is_seen and link.address and not _spells_out(link.last_text, link.address):
            self.lines.add_address(link.address, link.first_line)
        if domain := domain_in("".join(link.texts)):
            self.named_links.append(NamedLink(domain, link.address))

    def _join(self, text: str) -> None:
        """Adds what goes between the line so far and this text."""
        pieces, joint = self.lines.pieces, ""
        if pieces and self._is_raised:
            joint = inline.raising_mark("".join(pieces[-3:]), text)
        if pieces and self._is_apart and not joint:
            joint = inline.gap_between(pieces[-1].strip(), text)
        if joint:
            pieces.append(joint)
        self._is_apart = self._is_raised = False

    def _open_block(self, tag: str, attributes: Attributes) -> None:
        if self.lines.pieces or tag in _PARAGRAPHS:
            self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
        if tag in ("td", "th") and self._tables:
            table = self._tables[-1]
            if "colspan" in attributes:
                table.spans[len(table.cell_starts)] = number_in(attributes["colspan"], 1) or 1
            table.cell_starts.append(len(self.lines.ended))
            table.has_header |= tag == "th"
        elif tag == "table":
            if self._tables:
                self._tables[-1].holds_table = True
            self._tables.append(Table(is_layout=attributes.get("role") in ("presentation", "none")))
        elif tag in _HEADINGS:
            self.lines.marker = _HEADINGS[tag]
        elif tag == "blockquote":
            self.lines.quote_depth += 1
        elif tag in _LISTS:
            self._lists.append(Numbering(tag, attributes))
        elif tag == "li":
            indent = "  " * min(len(self._lists) - 1, MAX_MARKS)
            self.lines.marker = f"{indent}{self._lists[-1].mark(attributes) if self._lists else '-'} "

    def _address(self, attributes: Attributes) -> str:
        # Browsers ignore line breaks and tabs inside an address.
        address = (attributes.get("href") or "").replace("\n", "").replace("\t", "")
        address = single_line(address, self._warnings)
        return "" if address.lower().startswith(_NOT_AN_ADDRESS) else address

    def _add_picture(self, attributes: Attributes) -> None:
        if self._links:
            self._links[-1].is_seen = True
        if (alt := attributes.get("alt")) and (alt := single_line(alt, self._warnings)):
            self.lines.pieces.append(f" [{alt[: LIMITS.alt_chars]}] ")


def _spells_out(text: str, address: str) -> bool:
    return text.strip() in (address, address.removesuffix("/"), address.removeprefix("mailto:"))
