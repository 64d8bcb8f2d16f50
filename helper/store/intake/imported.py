"""Storing mail that has no server."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from helper.store import places
from helper.store.intake.entries import Entry
from helper.store.intake.mails import add_mails
from helper.store.records import Listed, Place
from helper.store.writer import Writer


class Home(NamedTuple):
    folder: int
    flags: int
    keywords: str


def add_imported(writer: Writer, mails: Sequence[tuple[Entry, Sequence[Home]]]) -> int:
    """Returns how many of them are new."""
    listings: dict[int, list[Listed]] = defaultdict(list)
    placed: list[tuple[Place, Entry]] = []
    for entry, homes in mails:
        for home in homes:
            # The id stands in for a UID, so the same mail always takes the same place.
            listings[home.folder].append(Listed(entry.id, home.flags, home.keywords, entry.size))
            placed.append((Place(home.folder, 0, entry.id), entry))
    for folder, listing in listings.items():
        places.note_listing(writer, folder, 0, listing)
    return add_mails(writer, placed)
