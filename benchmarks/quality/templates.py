"""The `html` templates as text: links, visible words and size."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from benchmarks.corpus import DATA
from helper.message.parse import parse
from tests.support.mails import mail

_WORD = re.compile(r"\w+")


def templates() -> dict[str, str]:
    return {file.stem: file.read_text() for file in sorted((DATA / "html").glob("*.html"))}


def report() -> Iterator[str]:
    totals = Counter[str]()
    for name, html in templates().items():
        body = parse(mail(html=html)).body
        source = _Source()
        source.feed(html)
        lost_links = [link for link in source.links if link not in body]
        lost_words = source.words - Counter(_WORD.findall(body))
        totals.update(links=len(source.links), lost_links=len(lost_links), source=len(html.encode()))
        totals.update(words=source.words.total(), lost_words=lost_words.total(), text=len(body.encode()))
        if lost_links or lost_words:
            yield f"- {name} loses {[*lost_links, *lost_words]}"
    yield f"Links kept: {totals['links'] - totals['lost_links']} of {totals['links']}."
    yield f"Visible words kept: {totals['words'] - totals['lost_words']:,} of {totals['words']:,}."
    yield f"Size: {totals['text']:,} of {totals['source']:,} bytes ({totals['text'] / totals['source']:.1%})."


class _Source(HTMLParser):
    """A reading that shares no code with Maho's. All that these templates hide is their preheader."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []
        self.words = Counter[str]()
        self._hidden_until: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "head" or attributes.get("class") == "preheader":
            self._hidden_until = tag
        elif tag == "a" and (link := attributes.get("href")):
            self.links.append(link)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_until:
            self._hidden_until = None

    def handle_data(self, data: str) -> None:
        if not self._hidden_until:
            self.words.update(_WORD.findall(data))
