"""Imported mail is taken in again from its spare. The damaged copy fills any holes in that."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Final, NamedTuple

import msgspec

from helper.recovery.folders import restore_folders
from helper.store import progress
from helper.store.folders import folder_number, save_folders
from helper.store.intake.entries import Source
from helper.store.intake.entry_processes import make_entries
from helper.store.intake.imported import Home, add_imported
from helper.store.intake.mails import in_batches
from helper.store.records import FolderSpec
from helper.store.spare.originals import Originals, count_changes
from helper.store.upkeep import scrubbing
from helper.store.upkeep.salvage import each_readable, readable
from helper.store.writer import Writer

# For mail whose folder neither file can name.
_RECOVERED: Final = FolderSpec(("Recovered",), None, None)


class _Found(NamedTuple):
    id: int
    thread: int
    received: int
    homes: list[Home]
    source: bytes


class Refill:
    """Of an empty copy."""

    def __init__(self, writer: Writer, total_bytes: int, *, wary: bool) -> None:
        self.spare_was_whole = True
        self._writer = writer
        self._total_bytes = total_bytes
        self._wary = wary
        self._folders: set[int] = set()
        self._taken: set[int] = set()

    def run(self, spare: Originals, wreck: Originals) -> str:
        """Returns what was lost, if anything."""
        writer = self._writer
        for file in (wreck, spare):
            self._folders |= restore_folders(writer, file.connection, file.folder)
        outline = readable(spare.outline)
        self._take_in(spare)
        self.spare_was_whole &= bool(outline and outline.caught_up and len(self._taken) >= outline.messages)
        if not self.spare_was_whole:
            self._take_in(wreck)
            outline = outline or readable(wreck.outline)

        with writer.transaction() as connection:
            count_changes(connection, outline.changes if outline else 0)
            scrubbing.ask_for(connection)  # The spare may have been waiting for one.
        if outline and not outline.caught_up:
            progress.mark_import_cut_short(writer)
        else:
            progress.mark_caught_up(writer)
        saved = len(self._taken)
        if not outline:
            return f"Any mails beyond the {saved} saved are lost."
        lost = outline.messages - saved
        return f"{lost} of its {outline.messages} mails couldn't be saved." if lost > 0 else ""

    def _take_in(self, file: Originals) -> None:
        batches = (
            [(mail, Source(mail.source, mail.received)) for mail in batch]
            for batch in in_batches(self._mails_in(file), lambda mail: len(mail.source))
        )
        # As from a server, since the time of arrival is settled.
        made = make_entries(self._writer.account, "server", batches, self._total_bytes, wary=self._wary)
        with closing(made):
            for batch in made:
                placed = []
                for mail, entry in batch:
                    entry.id, entry.links = mail.id, [mail.thread, *entry.links]
                    placed.append((entry, [self._in_a_known_folder(home) for home in mail.homes]))
                add_imported(self._writer, placed)

    def _mails_in(self, file: Originals) -> Iterator[_Found]:
        for mail in each_readable(file.connection, "mails", partial(_mail_at, file)):
            if not mail:
                self.spare_was_whole = False
            elif mail.homes and mail.id not in self._taken:
                self._taken.add(mail.id)
                yield mail

    def _in_a_known_folder(self, home: Home) -> Home:
        if home.folder in self._folders:
            return home
        self.spare_was_whole = False
        self._folders |= save_folders(self._writer, [_RECOVERED])
        return home._replace(folder=folder_number(self._writer.account, _RECOVERED.parts))


def _mail_at(file: Originals, rowid: int) -> _Found:
    mail = file.at(rowid)
    homes = msgspec.json.decode(mail.homes, type=list[Home])
    return _Found(int(mail.id), int(mail.thread), int(mail.received), homes, file.source(mail.content))
