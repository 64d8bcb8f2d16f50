"""Imported mail has no other copy, so all that can be read of a damaged one is imported again from it."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, Final, NamedTuple

from helper.api.flags import Role
from helper.store import progress
from helper.store.folders import folder_number, save_folders
from helper.store.intake.entries import Entry, EntryMaker
from helper.store.intake.imported import Home, add_imported
from helper.store.intake.mails import in_batches
from helper.store.reader import Reader
from helper.store.records import FolderKind, FolderSpec, StoredMail, Summary
from helper.store.upkeep.salvage import readable, rowids, rows
from helper.store.writer import Writer

# For mail whose folder can't be read.
_RECOVERED: Final = FolderSpec(("Recovered",), None, None)
_INBOX: Final = FolderSpec(("INBOX",), None, Role.INBOX)


class _Found(NamedTuple):
    entry: Entry
    homes: list[Home]


def folder_specs(wreck: Reader) -> dict[int, FolderSpec]:
    def spec_of(row: dict[str, Any]) -> FolderSpec:
        role = Role(row["role"]) if row["role"] else None
        return FolderSpec(
            wreck.folder_parts(row["id"]), row["server_name"], role, FolderKind(row.get("kind", 0))
        )

    specs = {row["id"]: readable(partial(spec_of, row)) for row in rows(wreck.connection, "folders") if row}
    return {folder: spec for folder, spec in specs.items() if spec and spec.parts}


def salvage_mail(wreck: Reader, writer: Writer) -> str:
    """Returns what was lost, if anything."""
    salvage = _Salvage(wreck, writer)
    for batch in in_batches(salvage.mails(), lambda found: found.entry.size):
        if salvage.strays:
            save_folders(writer, [_RECOVERED])
        add_imported(writer, batch)
    if readable(lambda: wreck.column("SELECT caught_up FROM state", ())) == [0]:
        progress.mark_import_cut_short(writer)
    else:
        progress.mark_caught_up(writer)

    saved = writer.reader.state().messages
    held = readable(lambda: int(wreck.column("SELECT messages FROM state", ())[0]))
    losses = []
    if held is not None and held > saved:
        losses.append(f"{held - saved} of its {held} mails couldn't be saved.")
    elif held is None and salvage.met_damage:
        losses.append(f"Any mails beyond the {saved} saved are lost.")
    if losses:
        losses.append("To get them back, import the same archive again under the same name.")
    if salvage.strays:
        losses.append(f"Mail whose folder was lost is in {_RECOVERED.parts[0]}.")
    if salvage.lost_marks:
        losses.append("Some mails lost their flags or labels.")
    return " ".join(losses)


class _Salvage:
    def __init__(self, wreck: Reader, writer: Writer) -> None:
        self.strays = self.lost_marks = self.met_damage = False
        self._wreck = wreck
        self._entries = EntryMaker(writer.account)
        inbox = folder_number(writer.account, _INBOX.parts)
        specs = {inbox: _INBOX} | folder_specs(wreck)
        save_folders(writer, specs.values())
        self._folders = {old: folder_number(writer.account, spec.parts) for old, spec in specs.items()}
        self._recovered = folder_number(writer.account, _RECOVERED.parts)

    def mails(self) -> Iterator[_Found]:
        """Each source that can be read, with whatever is still known of it."""
        connection = self._wreck.connection
        keys = {row["content"]: row["key"] for row in rows(connection, "mails") if row}
        numbers = list(rowids(connection, "contents"))
        self.met_damage = None in numbers
        for number in sorted({n for n in (*numbers, *keys) if isinstance(n, int)}):
            if found := readable(partial(self._mail, number, keys.get(number))):
                yield found
            else:
                self.met_damage = True

    def _mail(self, number: int, key: int | None) -> _Found:
        stored = None if key is None else readable(lambda: self._wreck.mails([key])[0])
        raw = self._wreck.raw(stored or _known_by(number))
        entry = self._entries.imported(raw, stored.received if stored else int(time.time()))
        if stored:
            entry.id = stored.id
        homes = None if key is None else readable(partial(self._homes, key))
        if not homes and stored:
            homes = readable(partial(self._homes_as_shown, stored))
        if not homes:
            self.lost_marks = True
            homes = [Home(self._folder(stored.folder if stored else None), stored.flags if stored else 0, "")]
        return _Found(entry, homes)

    def _homes(self, key: int) -> list[Home]:
        return [
            Home(self._folder(place.folder), int(listed.flags), str(listed.keywords))
            for place, _, listed in self._wreck.placed([key])
        ]

    def _homes_as_shown(self, mail: StoredMail) -> list[Home]:
        labels = " ".join(self._wreck.labels_of(mail.key))
        return [Home(self._folder(folder), mail.flags, labels) for folder in self._wreck.folders_of(mail.key)]

    def _folder(self, old: int | None) -> int:
        if old in self._folders:
            return self._folders[old]
        self.strays = True
        return self._recovered


def _known_by(content: int) -> StoredMail:
    """Enough to ask for the source of a mail whose row is lost."""
    return StoredMail(0, 0, 0, 0, 0, 0, 0, content, "", Summary("", [], "", "", ""))
