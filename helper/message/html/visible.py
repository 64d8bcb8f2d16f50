"""Walks an HTML document, showing a reader only what a person would see."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Protocol

from msgspec.structs import replace
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from helper.message import notices
from helper.message.html import css
from helper.message.html.document import resolve_links
from helper.message.html.layout import INLINE, Layout, layout_of
from helper.message.html.look import DEFAULT_FONT_PIXELS, Look, implied_style, styled
from helper.message.html.nesting import affordable_length
from helper.message.html.pictures import ILLEGIBLE_PIXELS, TRACKER_PIXELS, shortest_side
from helper.message.html.sheets import inline_sheets

Attributes = Mapping[str, str | None]

NEVER_SHOWN = frozenset(
    "head style script title template iframe noembed noframes datalist desc metadata rp xml".split()  # noqa: SIM905
)
# Outlook's backgrounds and buttons open in a comment, just before the text that lies on them.
_VML_SHAPE = re.compile(r"<v:(?:rect|roundrect|fill|image|background)", re.IGNORECASE)
_INPUTS_WITHOUT_TEXT = frozenset("hidden password checkbox radio image file range color".split())  # noqa: SIM905


class Reader(Protocol):
    def open(self, tag: str, attributes: Attributes, layout: Layout) -> None: ...

    def close(self, tag: str) -> None: ...

    def text(self, text: str, keeps_lines: bool) -> None: ...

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
    # A mail has few styles, and repeats each many times.
    declarations = cache(css.declarations)

    @cache
    def restyle(parent: Look, tag: str, style: str) -> tuple[Look | None, bool, Layout]:
        look = styled(parent, tag, declarations(style))
        return look, look is None or look.hides_text(), layout_of(declarations(style))

    node = document.root
    # Without a doctype, a table doesn't inherit its font size.
    table_style = f"font-size:{DEFAULT_FONT_PIXELS}px;" if node is not None and node.prev is None else ""
    look, hides_text = Look(), False
    ancestors: list[tuple[LexborNode, str, Look, bool]] = []
    while node is not None or ancestors:
        if node is None:
            node, tag, look, hides_text = ancestors.pop()
            reader.close(tag)
        elif (tag := node.tag or "-") == "-text":
            text = node.text_content or ""
            if hides_text and not text.isspace():
                reader.hidden(node)
            else:
                reader.text(text, look.keeps_lines)
        elif tag[0] == "-":
            if tag == "-comment" and _VML_SHAPE.search(node.html or ""):
                look = replace(look, background=None)
                hides_text = look.hides_text()
        elif tag not in NEVER_SHOWN:
            attributes = node.attributes
            style = table_style if tag == "table" else ""
            style += implied_style(tag, attributes) + (attributes.get("style") or "")
            own_look, own_hides_text, layout = (
                restyle(look, tag, style) if style else (look, hides_text, INLINE)
            )
            if own_look is None or (own_look.is_invisible and tag == "img"):
                reader.hidden(node)
            elif tag == "img" and (side := shortest_side(attributes, declarations(style))) <= TRACKER_PIXELS:
                reader.tracker(node)
            else:
                if tag == "img" and "alt" in attributes and (own_hides_text or side <= ILLEGIBLE_PIXELS):
                    del node.attrs["alt"], attributes["alt"]
                reader.open(tag, attributes, layout)
                if tag == "input" and not own_hides_text:
                    reader.text(_shown_value(attributes), keeps_lines=False)
                ancestors.append((node, tag, look, hides_text))
                node, look, hides_text = node.first_child, own_look, own_hides_text
                continue
        node = node.next


def _shown_value(field: Attributes) -> str:
    is_shown = (field.get("type") or "").lower() not in _INPUTS_WITHOUT_TEXT
    return f" {field.get('value') or ''} " if is_shown else ""
