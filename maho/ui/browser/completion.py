"""What the address bar offers for what has been typed."""

import asyncio
from typing import Final, NamedTuple

from maho.browsing.records import Records
from maho.ui.browser.address import Engine, address_in, search_for

_MOST: Final = 7
_MOST_BOOKMARKS: Final = 3


class Suggestion(NamedTuple):
    picture: str
    # Untrusted.
    title: str
    detail: str
    address: str


async def known_places(typed: str, records: Records) -> list[Suggestion]:
    starred = await asyncio.wrap_future(records.bookmarks.latest(typed, _MOST_BOOKMARKS))
    visited = await asyncio.wrap_future(records.history.likeliest(typed, _MOST))
    places = starred + [one for one in visited if one.address not in {star.address for star in starred}]
    return [
        Suggestion("bookmarked" if address in records.bookmarks else "history", title, address, address)
        for address, title, _ in places[:_MOST]
    ]


def as_typed(typed: str, engine: Engine) -> Suggestion:
    if address := address_in(typed):
        return Suggestion("globe", typed, "Visit", address)
    return Suggestion("find", typed, f"Search with {engine.name}", search_for(typed, engine))


def site_starting(typed: str, places: list[Suggestion]) -> Suggestion | None:
    """The first of their sites whose name the typing begins. Its title is that name."""
    for place in places:
        scheme, _, rest = place.address.partition("://")
        host = rest.partition("/")[0]
        for name in (host, host.removeprefix("www.")):
            if name.startswith(typed.lower()):
                return Suggestion("globe", name, "Visit", f"{scheme}://{host}/")
    return None
