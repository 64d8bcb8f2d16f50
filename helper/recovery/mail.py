"""A new copy.db in place of a damaged one."""

import secrets
from contextlib import closing
from functools import partial

from helper.recovery.folders import restore_folders
from helper.recovery.imported import Refill
from helper.store import schema
from helper.store.copy import Copy
from helper.store.database import size_of
from helper.store.faults import NoRoom
from helper.store.folders import spec_of
from helper.store.reader import Reader
from helper.store.spare.originals import Originals, OriginalsInCopy
from helper.store.upkeep import aside, replacing, salvage
from helper.store.upkeep.room import has_room


def rebuild_copy(copy: Copy) -> None:
    """Nothing else may have the file open, or its spare."""
    (_start_afresh if copy.account.imap else _refill)(copy)


def _start_afresh(copy: Copy) -> None:
    """The server has it all, and ids come out the same."""
    file = copy.door.file
    replacement = replacing.begin_replacement(file, schema.migrations)
    with salvage.wreck(file) as wreck, closing(copy.writer_of(replacement)) as writer:
        # So that drafts which Maho holds are listed, and new ones can be saved, while the server is away.
        restore_folders(writer, wreck, partial(spec_of, Reader(wreck)))
    folder = aside.make_folder(copy, aside.REFETCHING)  # It marks the copy as being rebuilt.
    replacing.put_in_place(file, folder if has_room(copy.directory, size_of(file)) else None)


def _refill(copy: Copy) -> None:
    file, spare_file = copy.door.file, copy.spare.door.file
    size = max(size_of(file), size_of(spare_file))
    wary = replacing.replacement_of(file).exists()  # The last try ended its process.
    replacement = replacing.begin_replacement(file, schema.migrations)
    try:
        if not has_room(copy.directory, size):
            raise NoRoom
        with (
            salvage.wreck(file) as wreck,
            closing(salvage.open_leniently(spare_file)) as spare,
            closing(copy.writer_of(replacement)) as writer,
        ):
            refill = Refill(writer, size, wary=wary)
            lost = refill.run(Originals(spare), OriginalsInCopy(wreck))
    except Exception:
        replacing.discard(replacement)
        raise
    if lost:
        _set_both_aside(copy, lost)
    else:
        replacing.put_in_place(file)
        if not refill.spare_was_whole:
            replacing.discard(spare_file)


def _set_both_aside(copy: Copy, lost: str) -> None:
    name = aside.IMPORT + secrets.token_hex(4)
    folder = aside.make_folder(
        copy,
        name,
        f"This imported mail was damaged on the disk, and had no whole spare. {lost} To get them back,"
        " import the same archive again under the same name. The damaged files are in the profile's"
        f" mail/{copy.account.id}/{name}; deleting that folder dismisses this.",
    )
    replacing.put_in_place(copy.door.file, folder)
    replacing.move_aside(copy.spare.door.file, folder)
