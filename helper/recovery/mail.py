"""A new copy.db in place of a damaged one."""

import secrets
import shutil
from contextlib import closing

from helper.recovery.imported import folder_specs, salvage_mail
from helper.store import schema
from helper.store.copy import Copy
from helper.store.database import size_of
from helper.store.faults import NoRoom
from helper.store.folders import save_folders
from helper.store.reader import Reader
from helper.store.upkeep import aside, salvage
from helper.store.upkeep.room import has_room


def rebuild_copy(copy: Copy) -> None:
    """Nothing else may have the file open."""
    (_start_afresh if copy.account.imap else _salvage)(copy)


def _start_afresh(copy: Copy) -> None:
    """The server has it all, and ids come out the same."""
    file = copy.door.file
    replacement = salvage.begin_replacement(file, schema.migrations)
    with salvage.wreck(file) as connection, closing(copy.writer_of(replacement)) as writer:
        # So that drafts which Maho holds are listed, and new ones can be saved, while the server is away.
        save_folders(writer, folder_specs(Reader(connection)).values())
    damaged = aside.make_folder(copy, aside.REFETCHING) / file.name
    salvage.put_in_place(file, damaged)
    if not has_room(copy.directory, size_of(damaged)):
        salvage.discard(damaged)


def _salvage(copy: Copy) -> None:
    file = copy.door.file
    replacement = salvage.begin_replacement(file, schema.migrations)
    try:
        if not has_room(copy.directory, size_of(file)):
            raise NoRoom
        with salvage.wreck(file) as connection, closing(copy.writer_of(replacement)) as writer:
            lost = salvage_mail(Reader(connection), writer)
    except Exception:
        salvage.discard(replacement)
        raise
    name = aside.IMPORT + secrets.token_hex(4)
    loss = lost and (
        f"This imported mail was damaged on the disk. {lost} The damaged file is in the profile's"
        f" mail/{copy.account.id}/{name}; deleting that folder dismisses this."
    )
    folder = aside.make_folder(copy, name, loss)
    salvage.put_in_place(file, folder / file.name)
    if not loss:
        shutil.rmtree(folder)
