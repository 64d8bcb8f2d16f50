"""The query that selects one group of a count. Senders choose the keys, so no key may act as syntax."""

import re
from datetime import date
from typing import Final
from urllib.parse import quote

from dateutil.relativedelta import relativedelta

from helper.api.limits import LIMITS
from helper.api.reads import Grouping
from helper.search.operators import NO_VALUE

_PLAIN_ADDRESS: Final = re.compile(r"\w[\w.+=-]*@[\w-]+(\.[\w-]+)+", re.ASCII)


def narrowed(query: str, grouping: Grouping, key: str) -> str:
    """OR binds tighter than AND, so `query` needs no brackets."""
    query, terms = query.strip(), _terms(grouping, key)
    if query in ("OR", "AND"):
        query = query.lower()
    # These words would become connectives just before an operator, but not before a brace.
    if re.search(r"\b(or|and)$", query):
        terms = f"{{({terms})}}"
    return f"{query} {terms}".lstrip()


def _terms(grouping: Grouping, key: str) -> str:
    match grouping:
        case "month":
            first = date.fromisoformat(f"{key}-01")
            return f"after:{first} before:{first + relativedelta(months=1)}"
        case "sender" if len(key) < LIMITS.group_key_chars and _PLAIN_ADDRESS.fullmatch(key):
            return f"from:{key}"
        case "sender":
            return f"from:={_escaped(key)}"
        case _:
            return f"{grouping}:{_escaped(key)}"


def _escaped(key: str) -> str:
    if key == NO_VALUE:
        return f"%{ord(key[0]):X}{key[1:]}"
    return quote(key, safe="") or NO_VALUE
