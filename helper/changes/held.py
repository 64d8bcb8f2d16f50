"""Makes sure that the UIDs about to be changed mean the same mails to the server as to the copy."""

from collections.abc import Collection, Mapping

from helper.imap.link import Refused
from helper.imap.session import FOLDER_GONE, Session
from helper.store import places
from helper.store.records import Listed, Place


def open_for_changes(session: Session, folder: int, keys: Collection[int]) -> dict[Place, int]:
    """These mails' places in it, less those that the server no longer has."""
    name = session.folder(folder).server_name
    if name is None:
        raise Refused(FOLDER_GONE)
    uidvalidity = session.connection.folders.select(name).uidvalidity
    if any(place.uidvalidity != uidvalidity for place in session.places_in(folder, keys)):
        session.resync(folder)
        uidvalidity = session.connection.folders.select(name).uidvalidity
    held = {p: key for p, key in session.places_in(folder, keys).items() if p.uidvalidity == uidvalidity}
    present = list_held(session, held)
    # The listing has taken away any place whose UID a restored server has given to another mail.
    return {place: key for place, key in session.places_in(folder, keys).items() if place in present}


def list_held(session: Session, held: Mapping[Place, int]) -> dict[Place, Listed]:
    """What the open folder says now of those that are still in it."""
    by_uid = {place.uid: place for place in held}
    listing = [listed for listed in session.connection.list_uids(list(by_uid)) if listed.uid in by_uid]
    if listing:
        place, exact_sizes = by_uid[listing[0].uid], session.connection.dialect.exact_sizes
        places.note_listing(session.writer, place.folder, place.uidvalidity, listing, exact_sizes=exact_sizes)
    return {by_uid[listed.uid]: listed for listed in listing}
