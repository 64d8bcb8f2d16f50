"""Moving mail from one folder to another, judged by what the server says afterwards."""

from contextlib import suppress
from typing import Final, NamedTuple

from helper.changes.held import list_held, open_for_changes
from helper.imap import quirks
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store import places
from helper.store.records import FolderKind, Place

GONE: Final = "The mail is no longer where it was on the server: it was moved or deleted elsewhere."


class Route(NamedTuple):
    source: int
    destination: int
    keeps_source: bool


def move(session: Session, route: Route, keys: list[int]) -> dict[int, str]:
    """Why it failed, for each mail that did."""
    with session.holding(route.source, route.destination):
        while (reason := _try_moving(session, route, keys)) is None:
            pass
        arrived = set(session.places_in(route.destination, keys).values())
        stayed = set() if route.keeps_source else set(session.places_in(route.source, keys).values())
    _follow_all_mail(session, route, keys)
    return {key: reason for key in keys if key not in arrived or key in stayed}


def _try_moving(session: Session, route: Route, keys: list[int]) -> str | None:
    """The reason for any mail that hasn't moved, or None if the server balked at one that has just gone."""
    held_before = len(session.places_in(route.source, keys))
    try:
        if not _move_present(session, route, keys):
            session.resync(route.destination, len(keys))
    except Refused as refusal:
        with suppress(Refused):  # Some may have moved all the same.
            session.survey(route.source)
            session.download_latest(route.destination, len(keys))
            if (
                quirks.blames_gone_mail(str(refusal))
                and len(session.places_in(route.source, keys)) < held_before
            ):
                return None
        return str(refusal)
    return GONE


def _follow_all_mail(session: Session, route: Route, keys: list[int]) -> None:
    """On Gmail, mail leaves every folder for Spam or Trash, and comes back to All Mail too."""
    folders = session.writer.reader.folders()
    if session.connection.dialect.folders_are_labels and any(f.junk and f.id in route[:2] for f in folders):
        homes = {place.folder for place, _, _ in session.writer.reader.placed(keys)}
        for folder in folders:
            if not folder.junk and (folder.id in homes or folder.kind == FolderKind.ALL):
                with suppress(Refused):
                    session.survey(folder.id)


def _move_present(session: Session, route: Route, keys: list[int]) -> bool:
    """Returns whether the server said where each mail landed."""
    connection, name = session.connection, session.folder(route.destination).server_name
    if name is None:
        raise Refused("The server has no such folder to move mail to.")
    by_copy = route.keeps_source or not connection.can_move
    there: set[int] = set()
    if by_copy and session.places_in(route.destination, keys):
        # Only a copy that the server has now may stand in for the one about to be deleted.
        there = set(_held_now(session, route.destination, keys).values())
    held = open_for_changes(session, route.source, keys)
    listed = {place: listed for place, _, listed in session.writer.reader.placed(keys)}
    # Of a mail that is in the folder twice, one copy is enough.
    sent = list({held[p] if by_copy else p: p for p in held if held[p] not in there}.values())
    landed = connection.transfer("COPY" if by_copy else "MOVE", [place.uid for place in sent], name)
    if by_copy and not route.keeps_source:
        connection.delete([place.uid for place in held])
        list_held(session, held)  # Those that stay marked keep their places, or they would pass for new mail.
    with session.writer.transaction():
        places.replace(
            session.writer,
            [] if route.keeps_source else list(session.places_in(route.source, keys)),
            [(Place(route.destination, *landed[p.uid]), held[p], listed[p]) for p in sent if p.uid in landed],
        )
    return len(landed) == len(sent)


def _held_now(session: Session, folder: int, keys: list[int]) -> dict[Place, int]:
    session.survey(folder)
    uidvalidity = session.folder(folder).uidvalidity
    return {p: key for p, key in session.places_in(folder, keys).items() if p.uidvalidity == uidvalidity}
