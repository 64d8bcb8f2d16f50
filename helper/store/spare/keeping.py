"""Keeps the spare in step with the copy.

A mail enters the copy first and leaves the spare first, so the spare never has one that the copy lacks.
"""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Final

import msgspec

from helper.store.binding import EACH, each
from helper.store.copy import Copy
from helper.store.database import is_sound, size_of
from helper.store.faults import NoRoom
from helper.store.intake.mails import in_batches
from helper.store.reader import Reader
from helper.store.spare.originals import Originals, OriginalsInCopy
from helper.store.upkeep.room import has_room

_CHECK_EVERY_S: Final = 7 * 86_400
_NOWHERE: Final = "[]"
_pack: Final = msgspec.msgpack.encode


def keep(copy: Copy, ids: Iterable[int] = (), *, expunged: Collection[int] = ()) -> None:
    """Gives the spare these mails as they now are. It forgets only those that were `expunged`."""
    with _originals_in(copy) as ours:
        sql = f"SELECT id, size FROM mails WHERE id IN {EACH} ORDER BY content"
        sizes = dict(ours.connection.execute(sql, [each(ids)]))
    *earlier, last = list(in_batches(sizes, sizes.__getitem__)) or [[]]
    for batch in earlier:
        with copy.spare.transaction() as spare:
            _keep_mails(copy, spare, batch, expunged)
    with copy.spare.transaction() as spare:
        _keep_mails(copy, spare, last, expunged)
        _keep_outline(copy, spare)


def catch_up(copy: Copy) -> None:
    """After a start or an import. It makes the whole spare where there is none."""
    with copy.spare.transaction() as connection:
        spare = Originals(connection)
        outline, count = spare.outline(), spare.count()
        with _originals_in(copy) as ours:
            changes_missed = ours.outline().changes - (outline.changes if outline else 0)
            differ = changes_missed or ours.count() != count
            held = ours.ids() if differ else set()
        kept = spare.ids() if differ else set()
    if changes_missed < 0 or kept - held:  # One of them has lost rows, or has gone back in time.
        raise (copy.spare.door if changes_missed > 0 else copy.door).report_damage()
    new = held - kept
    if new and not has_room(copy.directory, size_of(copy.door.file) * len(new) // len(held)):
        raise NoRoom
    keep(copy, held if changes_missed else new)


def check_if_due(copy: Copy) -> None:
    """Nothing else reads the spare's mail, so damage would lie unseen until it was needed."""
    if not copy.spare.door.file.exists():
        return
    with copy.spare.reading() as spare:
        (checked,) = spare.execute("SELECT checked FROM state").fetchone()
        if abs(time.time() - checked) < _CHECK_EVERY_S:
            return
        if not (is_sound(copy.spare.door.file, cancelled=bool) and Originals(spare).is_sound()):
            raise copy.spare.door.report_damage()
    with copy.spare.transaction() as spare:
        spare.execute("UPDATE state SET checked = ?", [int(time.time())])


def check_copy(copy: Copy) -> None:
    """Raises unless the spare could be made anew of it."""
    with _originals_in(copy) as ours:
        if not ours.is_sound():
            raise copy.door.report_damage()


@contextmanager
def _originals_in(copy: Copy) -> Iterator[OriginalsInCopy]:
    with copy.reading() as reader:
        if fault := copy.door.fault:  # The reader may be an empty stand-in.
            raise fault.with_traceback(None)
        yield OriginalsInCopy(reader.connection)


def _keep_mails(copy: Copy, spare: sqlite3.Connection, ids: list[int], expunged: Collection[int]) -> None:
    numbers = dict(spare.execute(f"SELECT id, content FROM mails WHERE id IN {EACH}", [each(ids)]))
    with _originals_in(copy) as ours:
        mails = ours.with_ids(ids)
        placed = [mail for mail in mails if mail.homes != _NOWHERE]
        new = {mail.id: ours.frames(mail.content) for mail in placed if mail.id not in numbers}
    (last,) = spare.execute("SELECT coalesce(max(number), 0) FROM contents").fetchone()
    numbers |= {mail: number for number, mail in enumerate(new, last + 1)}
    spare.executemany("INSERT INTO contents VALUES (?, ?, ?)", [(numbers[m], *new[m]) for m in new])
    spare.executemany(
        """INSERT INTO mails VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET thread = excluded.thread, homes = excluded.homes""",
        [(mail.id, mail.thread, mail.received, mail.homes, numbers[mail.id]) for mail in placed],
    )
    gone = each(numbers.get(mail.id) for mail in mails if mail.homes == _NOWHERE and mail.id in expunged)
    spare.execute(f"DELETE FROM mails WHERE content IN {EACH}", [gone])
    spare.execute(f"DELETE FROM contents WHERE number IN {EACH}", [gone])


def _keep_outline(copy: Copy, spare: sqlite3.Connection) -> None:
    """An imported account's folders are never deleted."""
    with _originals_in(copy) as ours:
        outline = ours.outline()
        folders = [(folder.id, _pack(ours.folder(folder.id))) for folder in Reader(ours.connection).folders()]
    spare.execute("UPDATE state SET outline = ?1 WHERE outline IS NOT ?1", [_pack(outline)])
    spare.executemany(
        "INSERT INTO folders VALUES (?1, ?2) ON CONFLICT DO UPDATE SET spec = ?2 WHERE spec != ?2", folders
    )
