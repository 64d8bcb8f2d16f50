"""HTML mail as a person sees it."""

import nh3

from helper.message.characters import visible_text
from helper.message.html.hidden import visible_body
from helper.message.html.text import render

# Pictures keep their description only, so that showing the result fetches nothing.
_CLEANER = nh3.Cleaner(
    attributes={
        "a": {"href"},
        "img": {"alt"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    link_rel=None,
    url_relative="deny",
)


def html_to_text(html: str, warnings: list[str]) -> str:
    """Compact text that keeps headings, lists, quotes, data tables and link addresses."""
    body = visible_body(html, warnings)
    return render(body, warnings) if body else ""


def sanitised_html(html: str) -> str:
    """The markup without hidden content, styles, scripts or anything that loads."""
    body = visible_body(html, [])
    return visible_text(_CLEANER.clean(body.inner_html or ""), []).strip() if body else ""
