"""HTML mail as a person sees it."""

import nh3
from selectolax.lexbor import LexborHTMLParser

from helper.message.characters import visible_text


def html_to_text(html: str, warnings: list[str]) -> str:
    document = LexborHTMLParser(html)
    document.strip_tags(["style", "script", "head"])
    return " ".join(visible_text(document.text(separator=" "), warnings).split())


def sanitised_html(html: str) -> str:
    return nh3.clean(html)
