"""What history and bookmarks share: a titled address, found by parts of its words."""

from typing import NamedTuple
from urllib.parse import unquote

from helper.api.limits import LIMITS


class Place(NamedTuple):
    address: str
    # Untrusted.
    title: str
    # When it was last visited, or bookmarked.
    at: float


def words_of(address: str, title: str) -> str:
    most = LIMITS.page_title_chars
    return f"{unquote(address.partition('://')[2][:most])} {title[:most]}".casefold()


def matching(typed: str) -> tuple[str, list[str]]:
    """An SQL condition, and its values, for rows whose `words` hold every typed word."""
    terms = [word.rpartition("://")[2] for word in typed.casefold().split()[: LIMITS.query_terms]]
    return " AND ".join(["1", *["instr(words, ?)"] * len(terms)]), terms
