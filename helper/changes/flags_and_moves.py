"""One batch of changes, in which no mail comes twice. Each is judged by what the server says afterwards."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from helper.changes.held import list_held, open_for_changes
from helper.changes.labels import change_labels
from helper.changes.moves import GONE, Route, move
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store.records import Listed
from helper.store.showing import Shown
from helper.store.work.journal import Row
from helper.store.work.tasks import Change

_NOT_KEPT: Final = "The server didn't keep the flag or label."


def change_mails(session: Session, rows: Sequence[Row]) -> list[tuple[Row, str | None]]:
    """Each row with why it failed, or None."""
    tasks = [row.task for row in rows if isinstance(row.task, Change)]
    keys = session.writer.reader.keys_of(task.mail for task in tasks)
    changes = {keys[task.mail]: task for task in tasks if task.mail in keys}
    again = any(row.tries for row in rows)

    routes: dict[Route, list[int]] = defaultdict(list)
    for key, change in changes.items():
        if change.source is not None and change.destination is not None:
            routes[Route(change.source, change.destination, change.keeps_source)].append(key)
    if again:
        # The last try may have got anywhere.
        for folder in {folder for route in routes for folder in (route.source, route.destination)}:
            with suppress(Refused):
                session.download_latest(folder, len(changes))

    label_root = session.connection.dialect.label_root
    stored = changes
    if label_root is not None:
        stored = {key: replace(change, add_labels=(), remove_labels=()) for key, change in changes.items()}
    failures = _set_flags(session, {key: change for key, change in stored.items() if change.alters_flags})
    for route, moving in routes.items():
        for key, reason in move(session, route, [key for key in moving if key not in failures]).items():
            failures[key] = (
                f"Its flags were set, but it was not moved. {reason}" if stored[key].alters_flags else reason
            )
    if label_root is not None:
        # After the moves, as mail in Spam or Trash has no labels.
        junk = {folder.id for folder in session.writer.reader.folders() if folder.junk}
        left = {key: c for key, c in changes.items() if key not in failures and c.destination not in junk}
        failures |= change_labels(session, left, label_root)
    return [
        (row, failures.get(keys[task.mail]) if task.mail in keys else GONE)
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
                held = open_for_changes(session, folder, keys)
                alike: dict[Change, list[int]] = defaultdict(list)
                for place, key in held.items():
                    alike[changes[key].flags_alone].append(place.uid)
                for change, uids in alike.items():
                    session.connection.change_flags(uids, change)
                now = list_held(session, held)
        except Refused as refusal:
            failures |= dict.fromkeys(keys, str(refusal))
            continue
        for place, listed in now.items():
            reached.add(held[place])
            if not _has_taken(changes[held[place]], listed):
                failures[held[place]] = _NOT_KEPT
    return dict.fromkeys(changes.keys() - reached, GONE) | failures


def _has_taken(change: Change, listed: Listed) -> bool:
    wanted = Shown(flags=listed.flags, labels=listed.keywords.split())
    wanted.apply(change.flags_alone)
    labels = {label.lower() for label in wanted.labels}
    return wanted.flags == listed.flags and labels == set(listed.keywords.lower().split())
