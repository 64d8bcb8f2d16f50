"""Parses HTML and takes out what a person wouldn't see."""

from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from helper.message import notices
from helper.message.characters import single_line
from helper.message.html.nesting import affordable_start
from helper.message.html.styles import Styles
from helper.message.html.visibility import WHITE, Look, hides_all_content, is_tracking_pixel
from helper.message.html.walk import TEXT, walk

PREHEADER_CHARS: Final = 200

_NEVER_SHOWN = ["script", "style", "title", "template", "iframe", "noembed", "noframes", "datalist", "desc"]


def visible_body(html: str, warnings: list[str]) -> LexborNode | None:
    html = affordable_start(html, warnings)
    document = LexborHTMLParser(html)
    styles = Styles(document, html.count("<"), warnings)
    document.strip_tags(_NEVER_SHOWN)
    if document.root is None:
        return None
    hidden, is_only_preheader = _find_hidden(document.root, styles)
    for node in hidden:
        node.decompose(recursive=False)
    if not is_only_preheader:
        warnings.append(notices.HIDDEN_TEXT)
    return document.body


def _find_hidden(root: LexborNode, styles: Styles) -> tuple[list[LexborNode], bool]:
    """The nodes to remove, innermost first, and whether their text is at most an ordinary preheader."""
    hidden: list[LexborNode] = []
    # The look inside each open element, or None where nothing inside can show.
    looks: list[Look | None] = [Look(background="" if styles.may_paint_background else WHITE)]
    hidden_chars = 0
    shows_text = shows_picture = hides_later_text = False
    for node, tag, is_entering in walk(root):
        look = looks[-1]
        if tag == TEXT:
            text = node.text_content or ""
            if look is not None and not look.hides_text():
                shows_text = shows_text or bool(single_line(text, []))
            elif not text.isspace():
                hidden.append(node)
                words = single_line(text, [])
                if any(map(str.isalnum, words)):
                    hidden_chars += len(words)
                    hides_later_text = hides_later_text or shows_text
        elif is_entering:
            looks.append(_look_inside(node, tag, look, styles) if look else None)
            shows_picture = shows_picture or (tag == "img" and looks[-1] is not None)
        elif looks.pop() is None and tag not in ("html", "head", "body"):
            hidden.append(node)
    is_preheader = hidden_chars <= PREHEADER_CHARS and not hides_later_text and (shows_text or shows_picture)
    return hidden, hidden_chars == 0 or is_preheader


def _look_inside(element: LexborNode, tag: str, outer: Look, styles: Styles) -> Look | None:
    attributes = element.attributes
    style = styles.of(element, attributes.get("style"))
    if hides_all_content(attributes, style):
        return None
    look = outer.doubting(styles.uncertain).inside(tag, attributes, style)
    if tag == "img" and (look.is_invisible or is_tracking_pixel(attributes, style)):
        return None
    return look
