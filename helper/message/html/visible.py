"""Walks an HTML document, showing a reader only what a person would see."""

import re
from collections.abc import Mapping
from typing import Protocol

from msgspec.structs import replace
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from helper.message import notices
from helper.message.html.document import resolve_links
from helper.message.html.layout import INLINE, Layout, side_by_side
from helper.message.html.look import (
    DEFAULT_FONT_PIXELS,
    STYLED_TAGS,
    STYLING_ATTRIBUTES,
    Look,
    implied_style,
)
from helper.message.html.nesting import affordable_length
from helper.message.html.pictures import ILLEGIBLE_PIXELS, TRACKER_PIXELS, shortest_side
from helper.message.html.sheets import inline_sheets
from helper.message.html.styles import styles_of_one_mail

Attributes = Mapping[str, str | None]

NEVER_SHOWN = frozenset(
    "head style script title template iframe noembed noframes datalist desc metadata rp xml".split()  # noqa: SIM905
)
# Outlook's backgrounds and buttons open in a comment, just before the text that lies on them.
_VML_SHAPE = re.compile(r"<v:(?:rect|roundrect|fill|image|background)", re.IGNORECASE)
_INPUTS_WITHOUT_TEXT = frozenset("hidden password checkbox radio image file range color".split())  # noqa: SIM905
_NOTHING: dict[str, str] = {}


class Reader(Protocol):
    def open(self, tag: str, attributes: Attributes) -> bool:
        """Returns whether it wants to be told of the element's close."""

    def close(self, tag: str) -> None: ...

    def edge(self, layout: Layout) -> None:
        """Meets either end of an element whose style sets it apart."""

    def text(self, text: str, look: Look) -> None: ...

    def hidden(self, node: LexborNode) -> None:
        """Meets a hidden element or piece of text, in place of its content."""

    def tracker(self, node: LexborNode) -> None:
        """Meets a picture too small to be seen."""


def load(html: str, warnings: list[str]) -> LexborHTMLParser:
    """The document, with its style sheets applied."""
    length = affordable_length(html)
    if length < len(html):
        warnings.append(notices.HTML_TOO_LARGE)
        html = html[:length]
    document = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    inline_sheets(document, html, warnings)
    resolve_links(document)
    return document


def walk(document: LexborHTMLParser, reader: Reader) -> None:
    """Most of a modern mailbox's first sync is spent in this loop, so it makes few calls."""
    style_of = styles_of_one_mail()
    node = document.root
    # Without a doctype, a table doesn't inherit its font size.
    table_style = f"font-size:{DEFAULT_FONT_PIXELS}px;" if node is not None and node.prev is None else ""
    look, hides_text, layout = Look(), False, INLINE
    # Each open element, its tag if the reader awaits its close, and what held around it.
    ancestors: list[tuple[LexborNode, str, Look, bool, Layout]] = []
    while True:
        if node is None:
            if not ancestors:
                return
            own_layout = layout
            node, tag, look, hides_text, layout = ancestors.pop()
            if tag:
                reader.close(tag)
            if own_layout is not INLINE:
                reader.edge(own_layout)
        elif (text := node.text_content) is not None:
            if hides_text and not text.isspace():
                reader.hidden(node)
            else:
                reader.text(text, look)
        elif (tag := node.tag or "-")[0] == "-":
            if tag == "-comment" and _VML_SHAPE.search(node.html or ""):
                look = replace(look, background=None)
                hides_text = look.hides_text()
        elif tag not in NEVER_SHOWN:
            attributes = node.attributes
            source = table_style if tag == "table" else ""
            if (
                tag in STYLED_TAGS
                or ":" in tag
                or (attributes and not STYLING_ATTRIBUTES.isdisjoint(attributes))
            ):
                source += implied_style(tag, attributes) + (attributes.get("style") or "")
            own_look, own_hides_text, own_layout, declared = (
                style_of(look, tag, source) if source else (look, hides_text, INLINE, _NOTHING)
            )
            if own_look is None or (own_look.is_invisible and tag == "img"):
                reader.hidden(node)
            elif tag == "img":
                _meet_picture(reader, node, attributes, declared, own_hides_text)
            else:
                if layout.spaces_children:
                    own_layout = side_by_side(own_layout)
                if own_layout is not INLINE:
                    reader.edge(own_layout)
                ancestors.append(
                    (node, tag if reader.open(tag, attributes) else "", look, hides_text, layout)
                )
                node, look, hides_text, layout = node.first_child, own_look, own_hides_text, own_layout
                if tag == "input" and not hides_text:
                    reader.text(_shown_value(attributes), replace(look, keeps_lines=False))
                continue
        node = node.next


def _meet_picture(
    reader: Reader,
    node: LexborNode,
    attributes: dict[str, str | None],
    declared: dict[str, str],
    hides_text: bool,
) -> None:
    side = shortest_side(attributes, declared)
    if side <= TRACKER_PIXELS:
        reader.tracker(node)
        return
    if "alt" in attributes and (hides_text or side <= ILLEGIBLE_PIXELS):
        del node.attrs["alt"], attributes["alt"]
    reader.open("img", attributes)


def _shown_value(field: Attributes) -> str:
    is_shown = (field.get("type") or "").lower() not in _INPUTS_WITHOUT_TEXT
    return f" {field.get('value') or ''} " if is_shown else ""
