"""One batch of changes, in which no mail comes twice. Each is judged by what the server says afterwards."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store import places
from helper.store.journal import Row
from helper.store.records import Listed, Place
from helper.store.showing import Shown
from helper.store.tasks import Change

_GONE: Final = "The mail is no longer where it was on the server: it was moved or deleted elsewhere."
_NOT_KEPT: Final = "The server didn't keep the flag or label."


class _Route(NamedTuple):
    source: int
    destination: int
    keeps_source: bool


def change_mails(session: Session, rows: Sequence[Row]) -> list[tuple[Row, str | None]]:
    """Each row with why it failed, or None."""
    tasks = [row.task for row in rows if isinstance(row.task, Change)]
    keys = session.writer.reader.keys_of(task.mail for task in tasks)
    changes = {keys[task.mail]: task for task in tasks if task.mail in keys}
    again = any(row.tried for row in rows)

    routes: dict[_Route, list[int]] = defaultdict(list)
    for key, change in changes.items():
        if change.source is not None and change.destination is not None:
            routes[_Route(change.source, change.destination, change.keeps_source)].append(key)
    if again:
        # The last try may have got anywhere.
        for folder in {folder for route in routes for folder in (route.source, route.destination)}:
            with suppress(Refused):
                session.resync(folder)

    failures = _set_flags(session, {key: change for key, change in changes.items() if change.alters_flags})
    for route, moving in routes.items():
        for key, reason in _move(session, route, [key for key in moving if key not in failures]).items():
            failures[key] = (
                f"Its flags were set, but it was not moved. {reason}" if changes[key].alters_flags else reason
            )
    return [
        (row, failures.get(keys[task.mail]) if task.mail in keys else _GONE)
        for row, task in zip(rows, tasks, strict=True)
    ]


def _set_flags(session: Session, changes: dict[int, Change]) -> dict[int, str]:
    failures: dict[int, str] = {}
    reached: set[int] = set()
    keys_in: dict[int, list[int]] = defaultdict(list)
    for place, key, _ in session.writer.reader.placed(changes):
        keys_in[place.folder].append(key)
    for folder, keys in keys_in.items():
        try:
            with session.holding(folder):
                held = session.open_for_changes(folder, keys)
                alike: dict[Change, list[int]] = defaultdict(list)
                for place, key in held.items():
                    alike[changes[key].flags_alone].append(place.uid)
                for change, uids in alike.items():
                    session.connection.change_flags(uids, change)
                now = _list(session, held)
        except Refused as refusal:
            failures |= dict.fromkeys(keys, str(refusal))
            continue
        for place, listed in now.items():
            reached.add(held[place])
            if not _has_taken(changes[held[place]], listed):
                failures[held[place]] = _NOT_KEPT
    return dict.fromkeys(changes.keys() - reached, _GONE) | failures


def _has_taken(change: Change, listed: Listed) -> bool:
    wanted = Shown(flags=listed.flags, labels=listed.keywords.split())
    wanted.apply(change.flags_alone)
    labels = {label.lower() for label in wanted.labels}
    return wanted.flags == listed.flags and labels == set(listed.keywords.lower().split())


def _move(session: Session, route: _Route, keys: list[int]) -> dict[int, str]:
    reason = _GONE
    with session.holding(route.source, route.destination):
        # Whatever lands there comes after this, so a first sync's backlog needn't be waited for.
        last_uid = session.writer.reader.last_uid(route.destination)
        try:
            if not _move_present(session, route, keys):
                session.resync(route.destination, above=last_uid)
        except Refused as refusal:
            reason = str(refusal)
            with suppress(Refused):  # Some may have moved all the same.
                session.survey(route.source)
                session.resync(route.destination, above=last_uid)
        arrived = set(session.places_in(route.destination, keys).values())
        stayed = set() if route.keeps_source else set(session.places_in(route.source, keys).values())
    return {key: reason for key in keys if key not in arrived or key in stayed}


def _move_present(session: Session, route: _Route, keys: list[int]) -> bool:
    """Returns whether the server said where each mail landed."""
    connection, name = session.connection, session.folder(route.destination).server_name
    if name is None:
        raise Refused("The server has no such folder to move mail to.")
    by_copy = route.keeps_source or not connection.can_move
    there: set[int] = set()
    if by_copy and session.places_in(route.destination, keys):
        # Only a copy that the server has now may stand in for the one about to be deleted.
        there = set(_held_now(session, route.destination, keys).values())
    held = session.open_for_changes(route.source, keys)
    present = _list(session, held)
    # Of a mail that is in the folder twice, one copy is enough.
    sent = list({held[p] if by_copy else p: p for p in present if held[p] not in there}.values())
    landed = connection.transfer("COPY" if by_copy else "MOVE", [place.uid for place in sent], name)
    if by_copy and not route.keeps_source:
        connection.delete([place.uid for place in present])
    with session.writer.transaction():
        places.replace(
            session.writer,
            [] if route.keeps_source else list(held),
            [
                (Place(route.destination, *landed[p.uid]), held[p], present[p])
                for p in sent
                if p.uid in landed
            ],
        )
    return len(landed) == len(sent)


def _held_now(session: Session, folder: int, keys: list[int]) -> dict[Place, int]:
    session.survey(folder)
    uidvalidity = session.folder(folder).uidvalidity
    return {p: key for p, key in session.places_in(folder, keys).items() if p.uidvalidity == uidvalidity}


def _list(session: Session, held: dict[Place, int]) -> dict[Place, Listed]:
    """What the open folder says now of those that are still in it."""
    by_uid = {place.uid: place for place in held}
    listing = [listed for listed in session.connection.list_uids(list(by_uid)) if listed.uid in by_uid]
    if listing:
        place = by_uid[listing[0].uid]
        places.note_listing(session.writer, place.folder, place.uidvalidity, listing)
    return {by_uid[listed.uid]: listed for listed in listing}
