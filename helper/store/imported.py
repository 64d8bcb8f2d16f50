"""Storing mail that has no server."""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from helper.message.model import ParsedMail
from helper.store import places
from helper.store.entries import Entry, EntryMaker
from helper.store.mails import add_mails
from helper.store.records import Listed, Place
from helper.store.writer import Writer


class Home(NamedTuple):
    folder: int
    flags: int
    keywords: str


def imported_entry(entries: EntryMaker, raw: bytes, parsed: ParsedMail, received: int | None) -> Entry:
    now = int(time.time())
    # An archive's own dates often say when it was exported.
    received = int(parsed.date.timestamp()) if parsed.date else received or now
    # Many mbox writers lose the difference between a line's "From " and ">From ".
    identity = re.sub(rb"\n>+From ", b"\nFrom ", raw)
    return entries.entry(raw, parsed, min(received, now), identity=identity)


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
