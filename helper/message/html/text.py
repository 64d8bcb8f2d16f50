"""Writes the visible content of HTML as compact text."""

import re
from dataclasses import dataclass, field
from typing import Final

from selectolax.lexbor import LexborNode

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line, visible_text
from helper.message.claims import domain_in
from helper.message.html.lines import MAX_MARKS, Lines, Table
from helper.message.html.pictures import is_tracking_pixel
from helper.message.html.visible import Attributes, load, walk
from helper.message.model import NamedLink

MAX_PREHEADER_CHARS: Final = 250

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LISTS = frozenset(("ul", "ol", "menu", "dir"))
_PARAGRAPHS = frozenset(("p", "pre", "blockquote", "hr", *_HEADINGS))
_BLOCKS = (_PARAGRAPHS | _LISTS).union(
    "address article aside caption center dd details div dl dt fieldset figcaption figure footer form header "  # noqa: SIM905
    "legend li main nav option section summary table td textarea th tr".split()
)
_NOT_AN_ADDRESS = ("#", "javascript:", "vbscript:", "data:", "cid:")
_WORD = re.compile(r"\w+")
# GitHub ends every notification with one, to stop Gmail from folding the footer away.
_MESSAGE_ID = re.compile(r"Message ID: <[^\s<>]{1,200}>")


def html_to_text(html: str, warnings: list[str], named_links: list[NamedLink] | None = None) -> str:
    writer = _Writer(warnings)
    walk(load(html, warnings), writer)
    if named_links is not None:
        named_links += writer.named_links
    text = writer.lines.render()
    if writer.hides_more_than(text):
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
        self._has_text = False
        self._preheader: list[str] = []
        self._hidden: list[str] = []

    def text(self, text: str, keeps_lines: bool) -> None:
        if not (text.isascii() and text.isprintable()):
            text = visible_text(text, self._warnings)
        if keeps_lines:
            self.lines.add_preformatted(text)
        else:
            self.lines.pieces.append(text)
        if self._links:
            self._links[-1].texts.append(text)
        if text and not text.isspace():
            self._has_text = True
            if self._links:
                self._links[-1].is_seen = True
                self._links[-1].last_text = text

    def hidden(self, node: LexborNode) -> None:
        if not _MESSAGE_ID.fullmatch(node.text()):
            (self._hidden if self._has_text else self._preheader).append(node.text(separator=" "))

    def hides_more_than(self, text: str) -> bool:
        """Whether anything was hidden besides an inbox preview line and repeats of visible words."""
        preheader = " ".join(_WORD.findall(single_line(" ".join(self._preheader), [])))
        is_preview = text and len(preheader) <= MAX_PREHEADER_CHARS
        words = set(_WORD.findall(" ".join([*self._hidden, "" if is_preview else preheader]).lower()))
        return bool(words) and not words.issubset(_WORD.findall(text.lower()))

    def open(self, tag: str, attributes: Attributes) -> None:
        if self._links and (tag in _BLOCKS or tag == "br"):
            self._links[-1].texts.append(" ")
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
        if tag in _BLOCKS:
            self.lines.end_line(gap=tag in _PARAGRAPHS and not self._lists)
            self._close_block(tag)
        elif tag == "a":
            link = self._links.pop()
            if link.is_seen and link.address and not _spells_out(link.last_text, link.address):
                self.lines.add_address(link.address, link.first_line)
            if domain := domain_in("".join(link.texts)):
                self.named_links.append(NamedLink(domain, link.address))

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
