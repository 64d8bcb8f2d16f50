"""Alarms on honest mail."""

from collections import Counter
from collections.abc import Iterable, Iterator

from benchmarks.corpus import ham
from benchmarks.quality.templates import templates
from benchmarks.tables import table
from helper.message import notices
from helper.message.codes import find_code
from helper.message.impostors import sender_warnings
from helper.message.parse import parse
from tests.support.mails import mail

_ALARMS = {
    notices.DMARC_FAILED: "Failed DMARC",
    notices.NAME_POSES: "Posing name",
    notices.LINK_MISLEADS: "Misleading link",
    notices.HIDDEN_TEXT: "Hidden text",
    notices.INVISIBLE_CHARACTERS: "Invisible characters",
}


def report() -> Iterator[str]:
    in_ham, in_html = _count(ham()), _count(mail(html=html) for html in templates().values())
    names = ("Mails", "With a domain in a link's text", *_ALARMS.values(), "A code", "A sign-in link")
    yield table(
        ["", "`ham`", "`html`"], ([name, f"{in_ham[name]:,}", f"{in_html[name]:,}"] for name in names)
    )


def _count(raws: Iterable[bytes]) -> Counter[str | None]:
    counts: Counter[str | None] = Counter()
    for parsed in map(parse, raws):
        finding = find_code(parsed.subject, parsed.body)
        counts.update(_ALARMS.get(warning) for warning in parsed.warnings + sender_warnings(parsed))
        counts["Mails"] += 1
        counts["With a domain in a link's text"] += bool(parsed.named_links)
        counts["A code"] += bool(finding.code)
        counts["A sign-in link"] += bool(finding.link)
    return counts
