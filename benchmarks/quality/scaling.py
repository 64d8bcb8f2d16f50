"""What ten times the size costs, below the limits."""

import time
import timeit
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from benchmarks.tables import table
from helper.message.impostors import sender_warnings
from helper.message.parse import parse
from helper.search.query import parse_query
from helper.search.words import fold

_HTML = "Content-Type: text/html\n\n<style>td b {color: #333}</style>"
_ROW = '<tr><td><b>Tea</b> for two</td><td><a href="https://shop.example/tea">shop.example</a></td></tr>'
_PART = "--b\nContent-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\nJVBERg==\n"


def _read(source: str) -> None:
    mail = parse(source.encode())
    assert not mail.warnings + sender_warnings(mail), "a limit was met"
    fold(mail.body)


def _query(text: str) -> None:
    parse_query(text, datetime.now(UTC))


# What to do, the smaller count, and the input for a count.
_CASES: dict[str, tuple[Callable[[str], None], int, Callable[[int], str]]] = {
    "Plain text, lines": (_read, 4_000, lambda n: "\n" + "We meet at the café, 会议 at noon.\n" * n),
    "HTML, table rows": (_read, 1_000, lambda n: f"{_HTML}<table>{_ROW * n}</table>"),
    "HTML, nested elements": (_read, 200, lambda n: _HTML + "<div>Some words of text" * n),
    "Parts": (_read, 100, lambda n: f"Content-Type: multipart/mixed; boundary=b\n\n{_PART * n}--b--\n"),
    "Headers": (_read, 2_000, lambda n: "".join(f"X-Note-{i}: some value\n" for i in range(n)) + "\nHi"),
    "Recipients": (_read, 1_000, lambda n: "To: " + "Ann <ann@example.org>,\n " * n + "b@example.org\n\nHi"),
    "Query, terms": (_query, 10, lambda n: " OR ".join(f"from:ann{i}" for i in range(n))),
    "Query, words of a phrase": (_query, 30, lambda n: '"' + "café " * n + '"'),
}


def report() -> Iterator[str]:
    rows = []
    for name, (action, count, make) in _CASES.items():
        small, large = _milliseconds(action, make(count)), _milliseconds(action, make(10 * count))
        rows.append([name, f"{count:,}", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"])
    yield table(["Input", "Count", "ms", "ms at ten times the count", "Ratio"], rows)


def _milliseconds(action: Callable[[str], None], source: str) -> float:
    return 1_000 * min(timeit.repeat(lambda: action(source), timer=time.process_time, repeat=5, number=1))
