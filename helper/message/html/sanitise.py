"""HTML that is safe to display and holds nothing hidden."""

import nh3
from selectolax.lexbor import LexborNode

from helper.message.characters import visible_text
from helper.message.html.document import as_division
from helper.message.html.layout import Layout
from helper.message.html.look import Look, implied_style
from helper.message.html.visible import NEVER_SHOWN, Attributes, load, walk

_ATTRIBUTES = (
    "align bgcolor border cellpadding cellspacing color dir face height lang size style valign width"
)
_SIDES = ("", "-top", "-right", "-bottom", "-left")
# Nothing that positions, clips or fades, so that what was judged visible stays visible.
_STYLES = {
    *"background background-color border-collapse border-color border-radius border-style border-width color "  # noqa: SIM905
    "direction display font font-family font-size font-style font-weight height line-height list-style-type "
    "max-width text-align text-decoration vertical-align white-space width".split(),
    *(box + side for box in ("border", "margin", "padding") for side in _SIDES),
}
_CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS | {"font", "tfoot"}) - NEVER_SHOWN,
    clean_content_tags=set(NEVER_SHOWN),
    attributes={**nh3.ALLOWED_ATTRIBUTES, "*": set(_ATTRIBUTES.split())},
    filter_style_properties=_STYLES,
    url_schemes={"http", "https", "mailto", "tel", "cid"},
    url_relative="deny",
)


def sanitised_html(html: str) -> str:
    document = load(html, [])
    finder = _HiddenNodes()
    walk(document, finder)
    for node in finder.nodes:
        if node.tag == "html":
            return ""
        node.decompose(recursive=False)
    if not (body := document.body):
        return ""
    body.attrs["style"] = implied_style("body", body.attributes) + (body.attrs.get("style") or "")
    return visible_text(_CLEANER.clean(as_division(body)), [])


class _HiddenNodes:
    def __init__(self) -> None:
        self.nodes: list[LexborNode] = []

    def hidden(self, node: LexborNode) -> None:
        self.nodes.append(node)

    tracker = hidden

    def open(self, tag: str, attributes: Attributes) -> bool:
        return False

    def close(self, tag: str) -> None: ...

    def edge(self, layout: Layout) -> None: ...

    def text(self, text: str, look: Look) -> None: ...
